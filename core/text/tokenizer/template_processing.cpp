#include "core/text/tokenizer/template_processing.h"

namespace headway::tokenizer {
namespace {

PostProcessor wrapping(const TokenIds& before, const TokenIds& after) {
    return [before, after](TokenIds ids) {
        ids.insert(ids.begin(), before.begin(), before.end());
        ids.insert(ids.end(), after.begin(), after.end());
        return ids;
    };
}

TokenId readNamedId(const Setting& pair) {
    const std::vector<Setting> parts = pair.items();
    if (parts.size() != 2) {
        pair.reject("is not a token and its id");
    }
    return parts[1].id();
}

} // namespace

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
        if (before.size() + after.size() > 1000) {
            section["single"].reject("puts more than 1,000 tokens around a text");
        }
    }
    if (texts != 1) {
        section["single"].reject("does not hold the text exactly once");
    }
    return wrapping(before, after);
}

PostProcessor readClsAndSep(const Setting& section) {
    return wrapping({readNamedId(section["cls"])}, {readNamedId(section["sep"])});
}

} // namespace headway::tokenizer
