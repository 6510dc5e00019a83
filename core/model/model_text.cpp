#include "core/model/model_text.h"

#include "core/base/error.h"
#include "core/base/format.h"

namespace headway {

TokenIds encodeWithin(const Tokenizer& tokenizer, const std::string& text, SpecialTokens special,
                      const std::string& what, int context, const std::string& modelName) {
    TokenIds ids = tokenizer.encode(text, special);
    if (ids.empty()) {
        throw InputError(what + " is empty.", "Give the model some text to read.");
    }
    if (std::ssize(ids) > context) {
        throw InputError(concat(what, " has ", ids.size(), " tokens, but the context of ",
                                modelName, " holds ", context, "."),
                         "Shorten it, or choose a model with a longer context.");
    }
    return ids;
}

} // namespace headway
