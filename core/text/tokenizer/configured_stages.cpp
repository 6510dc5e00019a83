#include "core/text/tokenizer/configured_stages.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <algorithm>
#include <set>

namespace headway::tokenizer {
namespace {

/// Unlike Llama 3's pattern, it takes digits one by one.
constexpr const char* qwenWords = R"((?i:'(?:[stmd]|re|ve|ll))|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N})"
                                  R"(| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+)";

Json addedToken(const Setting& token, bool special) {
    Json entry{{"content", textOf(token)}, {"special", special}};
    for (const char* flag : {"single_word", "lstrip", "rstrip", "normalized", "special"}) {
        if (token.isObject() && !token[flag].isNull()) {
            entry[flag] = token[flag].flag(false);
        }
    }
    return entry;
}

/// Those that the files give an id come first and in its order, since the list numbers them.
Json numberedTokens(const Options& options, const std::vector<Json>& special) {
    std::map<std::int64_t, Json> numbered;
    if (const Setting listed = options["added_tokens_decoder"]; !listed.isNull()) {
        for (const Setting& token : listed.members()) {
            numbered[std::strtoll(token.key().c_str(), nullptr, 10)] = addedToken(token, false);
        }
    } else if (!options.added().isNull()) {
        for (const Setting& token : options.added().members()) {
            const auto same = std::ranges::find_if(
                special, [&](const Json& entry) { return entry.at("content") == token.key(); });
            numbered[token.id()] = same != special.end() ? *same : Json{{"content", token.key()}};
        }
    }
    Json tokens = Json::array();
    for (auto& [id, token] : numbered) {
        token["id"] = id;
        tokens.push_back(token);
    }
    return tokens;
}

} // namespace

Json addedTokens(const Options& options, SpecialTexts& texts) {
    std::vector<Json> special;
    for (const std::string role : {"bos_token", "eos_token", "unk_token", "sep_token", "pad_token",
                                   "cls_token", "mask_token"}) {
        const Setting token = options[role];
        const std::string text = textOf(token);
        if (!text.empty()) {
            texts[role] = text;
        }
        if (token.isObject() && !text.empty()) {
            special.push_back(addedToken(token, true));
        } else if (texts.contains(role)) {
            // The mask stands for a word together with the space before it.
            special.push_back(
                {{"content", texts[role]}, {"special", true}, {"lstrip", role == "mask_token"}});
        }
    }
    for (const char* key : {"additional_special_tokens", "extra_special_tokens"}) {
        const Setting list = options[key];
        for (const Setting& token : list.isObject() ? list.members() : list.items()) {
            special.push_back(addedToken(token, true));
        }
    }
    Json tokens = numberedTokens(options, special);
    appendMissing(tokens, special);
    return tokens;
}

void appendMissing(Json& tokens, const Json& more) {
    std::set<Json> known;
    for (const Json& token : tokens) {
        known.insert(token.at("content"));
    }
    for (const Json& token : more) {
        if (known.insert(token.at("content")).second) {
            tokens.push_back(token);
        }
    }
}

Json specialId(const std::string& token, const Json& vocabulary, const Json& added,
               const Path& file) {
    if (vocabulary.contains(token)) {
        return vocabulary.at(token);
    }
    for (const Json& entry : added) {
        if (entry.at("content") == token && entry.contains("id")) {
            return entry.at("id").get<std::uint64_t>();
        }
    }
    throw InputError(concat(file.string(), " lacks the special token ", token, "."),
                     "Check that the tokenizer's files belong to one model.");
}

Json bosAndEos(const Options& options, bool bosByDefault, const SpecialTexts& texts,
               const Json& description, const Path& file) {
    Json processor{{"type", "TemplateProcessing"}};
    const auto add = [&](const std::string& role, bool byDefault) {
        if (options["add_" + role].flag(byDefault) && texts.contains(role)) {
            processor["single"].push_back({{"SpecialToken", {{"id", role}}}});
            processor["special_tokens"][role]["ids"].push_back(specialId(
                texts.at(role), description["model"]["vocab"], description["added_tokens"], file));
        }
    };
    add("bos_token", bosByDefault);
    processor["single"].push_back({{"Sequence", {{"id", "A"}}}});
    add("eos_token", false);
    return processor;
}

Json byteLevelStages(const std::string& tokenizerClass, const Options& options) {
    const bool qwen = tokenizerClass == "Qwen2";
    Json cuts = Json::array();
    if (qwen) {
        cuts.push_back(
            {{"type", "Split"}, {"pattern", {{"Regex", qwenWords}}}, {"behavior", "Isolated"}});
    }
    cuts.push_back({{"type", "ByteLevel"},
                    {"add_prefix_space", options["add_prefix_space"].flag(false)},
                    {"use_regex", !qwen}});
    return {{"normalizer", qwen || tokenizerClass == "GPTNeoX" ? Json{{"type", "NFC"}} : Json()},
            {"pre_tokenizer", {{"type", "Sequence"}, {"pretokenizers", cuts}}},
            {"decoder", {{"type", "ByteLevel"}}}};
}

bool usesLlamaClass(const Options& options) {
    // These two name the class too, but transformers pays no heed.
    const std::string type = options.modelType();
    return options.namedClass() == "Llama" && type != "mistral" && type != "phi3";
}

Json metaspace(bool addsSpace, bool legacy) {
    const char* scheme = legacy ? "always" : "first";
    return {{"type", "Metaspace"},
            {"replacement", "▁"},
            {"prepend_scheme", addsSpace ? scheme : "never"},
            {"split", false}};
}

Json sentencePieceDecoder(bool dropsSpace) {
    const Json steps = Json::array({
        {{"type", "Replace"}, {"pattern", {{"String", "▁"}}}, {"content", " "}},
        {{"type", "ByteFallback"}},
        {{"type", "Fuse"}},
        {{"type", "Strip"}, {"content", " "}, {"start", dropsSpace ? 1U : 0U}},
    });
    return {{"type", "Sequence"}, {"decoders", steps}};
}

} // namespace headway::tokenizer
