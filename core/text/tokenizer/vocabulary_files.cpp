#include "core/text/tokenizer/vocabulary_files.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/json.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <map>

namespace headway::tokenizer {
namespace {

/// By role, such as "cls_token".
using SpecialTexts = std::map<std::string, std::string>;

std::vector<std::string> linesOf(const Path& file) {
    const std::string content = readFile(file);
    if (!isUtf8(content)) {
        throw InputError(concat(file.string(), " is not UTF-8 text."),
                         "Save it as UTF-8, or fetch it again.");
    }
    constexpr std::string_view byteOrderMark = "\uFEFF";
    std::vector<std::string> lines;
    for (std::size_t at = content.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
         at < content.size();) {
        const std::size_t end = std::min(content.find_first_of("\r\n", at), content.size());
        lines.emplace_back(
            withoutTrailing(std::string_view(content).substr(at, end - at),
                            [](char32_t code) { return code == ' ' || code == '\t'; }));
        at = end + (content.compare(end, 2, "\r\n") == 0 ? 2 : 1);
    }
    return lines;
}

Setting loadIfPresent(const Path& file) {
    return std::filesystem::exists(file) ? Setting::load(file) : Setting::of(Json(), file);
}

/// The files beside the vocabulary.
class Options {
public:
    explicit Options(const Path& folder)
        : m_config(loadIfPresent(folder / "tokenizer_config.json")),
          m_special(loadIfPresent(folder / "special_tokens_map.json")),
          m_added(loadIfPresent(folder / "added_tokens.json")),
          m_model(loadIfPresent(folder / "config.json")) {}

    /// As in transformers, special_tokens_map.json counts unless the newer list of tokens is there.
    Setting operator[](std::string_view key) const {
        const bool mapped = m_config["added_tokens_decoder"].isNull() && !m_special[key].isNull();
        return mapped ? m_special[key] : m_config[key];
    }

    /// One of `names`, the first if no file says. Other classes have files of the same names and
    /// cut a text otherwise, so they are refused.
    std::string tokenizerClass(const std::vector<std::string>& names) const {
        const Setting named = m_config["tokenizer_class"].isNull() ? m_model["tokenizer_class"]
                                                                   : m_config["tokenizer_class"];
        const Setting type = m_model["model_type"];
        for (const std::string& name : names) {
            if (named.isNull() ? type.isText() && type.text() == asciiLower(name)
                               : named.text() == name + "Tokenizer" ||
                                     named.text() == name + "TokenizerFast") {
                return name;
            }
        }
        if (!named.isNull()) {
            named.refuse("the tokenizer class \"" + named.text() + "\"");
        }
        return names.front();
    }

    const Setting& added() const { return m_added; }

private:
    Setting m_config;
    Setting m_special;
    Setting m_added;
    Setting m_model;
};

/// A token is written as its text, or as an object with its flags.
std::string textOf(const Setting& token) {
    return token.isText() ? token.text() : token["content"].text();
}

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

/// `texts` come with the class's defaults, and leave with what the files say.
Json addedTokens(const Options& options, SpecialTexts& texts) {
    std::vector<Json> special;
    for (const std::string role : {"bos_token", "eos_token", "unk_token", "sep_token", "pad_token",
                                   "cls_token", "mask_token"}) {
        const Setting token = options[role];
        if (!token.isNull()) {
            texts[role] = textOf(token);
        }
        if (token.isObject()) {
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
    for (const Json& token : special) {
        const auto isSame = [&](const Json& other) {
            return other.at("content") == token.at("content");
        };
        if (std::none_of(tokens.begin(), tokens.end(), isSame)) {
            tokens.push_back(token);
        }
    }
    return tokens;
}

Json namedId(const Json& vocabulary, const std::string& token, const Path& file) {
    if (!vocabulary.contains(token)) {
        throw InputError(concat(file.string(), " lacks the special token ", token, "."),
                         "Check that the tokenizer's files belong to one model.");
    }
    return Json::array({token, vocabulary.at(token)});
}

Json clsAndSep(const Json& vocabulary, const SpecialTexts& texts, const Path& file) {
    return {{"type", "BertProcessing"},
            {"cls", namedId(vocabulary, texts.at("cls_token"), file)},
            {"sep", namedId(vocabulary, texts.at("sep_token"), file)}};
}

/// A token's id is its line. Blank lines at the end are an editor's, unless the added tokens were
/// numbered after them.
Json readWords(const Path& file, const Json& added) {
    std::vector<std::string> words = linesOf(file);
    const auto startsAdded = [&](std::int64_t id) {
        const auto hasId = [&](std::int64_t wanted) {
            return std::any_of(added.begin(), added.end(), [&](const Json& token) {
                return token.value("id", std::int64_t{-1}) == wanted;
            });
        };
        return hasId(id) && !hasId(id - 1);
    };
    while (!words.empty() && words.back().empty() && !startsAdded(std::ssize(words))) {
        words.pop_back();
    }
    Json vocabulary = Json::object();
    for (std::size_t id = 0; id < words.size(); ++id) {
        vocabulary[words[id]] = id;
    }
    return vocabulary;
}

Json describeWordPiece(const Path& file, const Options& options) {
    options.tokenizerClass({"Bert", "DistilBert"});
    SpecialTexts texts{{"unk_token", "[UNK]"},
                       {"sep_token", "[SEP]"},
                       {"pad_token", "[PAD]"},
                       {"cls_token", "[CLS]"},
                       {"mask_token", "[MASK]"}};
    const Json added = addedTokens(options, texts);
    const Json vocabulary = readWords(file, added);
    const bool lowers = options["do_lower_case"].flag(true);
    return {{"added_tokens", added},
            {"normalizer",
             {{"type", "BertNormalizer"},
              {"lowercase", lowers},
              {"strip_accents", options["strip_accents"].flag(lowers)},
              {"handle_chinese_chars", options["tokenize_chinese_chars"].flag(true)}}},
            {"pre_tokenizer", {{"type", "BertPreTokenizer"}}},
            {"model",
             {{"type", "WordPiece"}, {"unk_token", texts["unk_token"]}, {"vocab", vocabulary}}},
            {"post_processor", clsAndSep(vocabulary, texts, file)},
            {"decoder", {{"type", "WordPiece"}}}};
}

Json describeBpe(const Path& file, const Options& options) {
    const bool roberta = options.tokenizerClass({"GPT2", "Roberta"}) == "Roberta";
    for (const std::string option : {"add_bos_token", "add_eos_token"}) {
        if (!roberta && options[option].isSet()) {
            options[option].refuse("\"" + option + "\" with no tokenizer.json");
        }
    }
    const std::string end = "<|endoftext|>";
    SpecialTexts texts =
        roberta
            ? SpecialTexts{{"bos_token", "<s>"},    {"eos_token", "</s>"},  {"unk_token", "<unk>"},
                           {"sep_token", "</s>"},   {"pad_token", "<pad>"}, {"cls_token", "<s>"},
                           {"mask_token", "<mask>"}}
            : SpecialTexts{{"bos_token", end}, {"eos_token", end}, {"unk_token", end}};
    const Json added = addedTokens(options, texts);
    const Json vocabulary = readJsonFile(file);
    const Path mergesFile = file.parent_path() / "merges.txt";
    std::vector<std::string> merges = linesOf(mergesFile);
    std::erase(merges, "");
    if (merges.empty()) {
        throw InputError(concat(mergesFile.string(), " is empty."), "Copy or fetch it again.");
    }
    return {
        {"added_tokens", added},
        {"pre_tokenizer",
         {{"type", "ByteLevel"}, {"add_prefix_space", options["add_prefix_space"].flag(false)}}},
        {"model", {{"type", "BPE"}, {"vocab", vocabulary}, {"merges", merges}}},
        {"post_processor", roberta ? clsAndSep(vocabulary, texts, file) : Json()},
        {"decoder", {{"type", "ByteLevel"}}}};
}

} // namespace

Setting describeVocabularyFiles(const Path& vocabulary) {
    const Options options(vocabulary.parent_path());
    return Setting::of(vocabulary.extension() == ".txt" ? describeWordPiece(vocabulary, options)
                                                        : describeBpe(vocabulary, options),
                       vocabulary);
}

} // namespace headway::tokenizer
