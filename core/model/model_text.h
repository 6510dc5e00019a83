#pragma once

#include "core/text/tokenizer.h"

namespace headway {

/// The text's tokens. Throws InputError, calling the text `what` ("The prompt"), if there are none
/// or more than the `context` of the model called `modelName`.
TokenIds encodeWithin(const Tokenizer& tokenizer, const std::string& text, SpecialTokens special,
                      const std::string& what, int context, const std::string& modelName);

} // namespace headway
