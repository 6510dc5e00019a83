#include "core/text/tokenizer/template_processing.h"

namespace headway::tokenizer {

PostProcessor readTemplateProcessing(const Setting& section) {
    TokenIds before;
    TokenIds after;
    int texts = 0;
    for (const Setting& piece : section["single"].items()) {
        if (!piece["Sequence"].isNull()) {
            ++texts;
            continue;
        }
        const Setting token = section["special_tokens"][piece["SpecialToken"]["id"].text()];
        if (token.isNull()) {
            token.reject("is missing");
        }
        for (const Setting& id : token["ids"].items()) {
            (texts == 0 ? before : after).push_back(id.id());
        }
    }
    if (texts != 1) {
        section["single"].reject("does not hold the text exactly once");
    }
    return [before, after](TokenIds ids) {
        ids.insert(ids.begin(), before.begin(), before.end());
        ids.insert(ids.end(), after.begin(), after.end());
        return ids;
    };
}

} // namespace headway::tokenizer
