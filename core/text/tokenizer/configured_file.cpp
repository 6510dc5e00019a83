#include "core/text/tokenizer/configured_file.h"

#include "core/text/tokenizer/configured_stages.h"

#include <algorithm>

namespace headway::tokenizer {
namespace {

bool isTokenList(const Json& tokens) {
    return (tokens.is_array() || tokens.is_null()) &&
           std::all_of(tokens.begin(), tokens.end(),
                       [](const Json& token) { return token.contains("content"); });
}

/// The numbered tokens of the options replace the file's; those that only have a role do not.
void adoptTokens(Json& tokens, const Options& options) {
    SpecialTexts texts;
    const Json configured = addedTokens(options, texts);
    std::map<Json, const Json*> numbered;
    for (const Json& token : configured) {
        if (token.contains("id")) {
            numbered[token.at("content")] = &token;
        }
    }
    for (Json& token : tokens) {
        if (const auto found = numbered.find(token.at("content")); found != numbered.end()) {
            token = *found->second;
        }
    }
    appendMissing(tokens, configured);
}

void adoptStages(Json& file, const Options& options) {
    const std::string named = options.namedClass();
    const std::string type = options.modelType();
    if (usesLlamaClass(options) && file["model"]["byte_fallback"] == true) {
        const bool addsSpace = options["add_prefix_space"].flag(true);
        file["normalizer"] = nullptr;
        file["pre_tokenizer"] = metaspace(addsSpace, options["legacy"].flag(false));
        file["decoder"] = sentencePieceDecoder(addsSpace);
    } else if (named == "Qwen2" && (type == "qwen2" || type == "qwen3")) {
        file.update(byteLevelStages(named, options));
    } else if (named == "GPTNeoX" && type == "gpt_neox") {
        file.update(byteLevelStages(named, options));
        file["post_processor"] = nullptr;
    }
}

} // namespace

Setting describeConfiguredFile(const Path& tokenizerJson) {
    Json file = readJsonFile(tokenizerJson);
    // A faulty file goes on as it is, to be explained where it is read.
    if (file.contains("model") && file["model"].contains("merges") &&
        isTokenList(file["added_tokens"])) {
        const Options options(tokenizerJson.parent_path(), Options::Files::ConfigOnly);
        // An encoder's fingerprint, which trained models record, covers this file alone.
        if (options.modelType() != "roberta") {
            adoptTokens(file["added_tokens"], options);
            adoptStages(file, options);
        }
    }
    return Setting::of(std::move(file), tokenizerJson);
}

} // namespace headway::tokenizer
