#include "core/text/tokenizer/vocabulary_files.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/text/tokenizer/configured_stages.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <map>

namespace headway::tokenizer {
namespace {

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

Json namedId(const Json& vocabulary, const std::string& token, const Path& file) {
    return Json::array({token, specialId(token, vocabulary, Json::array(), file)});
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
    options.requireClass({"Bert", "DistilBert"});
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

/// If no file names the class, it follows from the model's type.
std::string bpeClass(const Options& options) {
    options.requireClass({"GPT2", "GPTNeoX", "Qwen2", "Roberta"});
    if (std::string named = options.namedClass(); !named.empty()) {
        return named;
    }
    const std::map<std::string, std::string> byType{
        {"gpt_neox", "GPTNeoX"}, {"qwen2", "Qwen2"}, {"qwen3", "Qwen2"}, {"roberta", "Roberta"}};
    const auto found = byType.find(options.modelType());
    return found == byType.end() ? "GPT2" : found->second;
}

SpecialTexts defaultTexts(const std::string& tokenizerClass) {
    if (tokenizerClass == "Roberta") {
        return {{"bos_token", "<s>"},    {"eos_token", "</s>"},  {"unk_token", "<unk>"},
                {"sep_token", "</s>"},   {"pad_token", "<pad>"}, {"cls_token", "<s>"},
                {"mask_token", "<mask>"}};
    }
    const std::string end = "<|endoftext|>";
    SpecialTexts texts{{"eos_token", end}, {"unk_token", end}};
    if (tokenizerClass != "Qwen2") {
        texts["bos_token"] = end;
    }
    if (tokenizerClass == "GPTNeoX") {
        texts["pad_token"] = "<|padding|>";
    }
    return texts;
}

Json describeBpe(const Path& file, const Options& options) {
    const std::string tokenizerClass = bpeClass(options);
    SpecialTexts texts = defaultTexts(tokenizerClass);
    const Json added = addedTokens(options, texts);
    const Json vocabulary = readJsonFile(file);
    const Path mergesFile = file.parent_path() / "merges.txt";
    std::vector<std::string> merges = linesOf(mergesFile);
    std::erase(merges, "");
    if (merges.empty()) {
        throw InputError(concat(mergesFile.string(), " is empty."), "Copy or fetch it again.");
    }
    Json description = byteLevelStages(tokenizerClass, options);
    description["added_tokens"] = added;
    description["model"] = {{"type", "BPE"}, {"vocab", vocabulary}, {"merges", merges}};
    description["post_processor"] = tokenizerClass == "Roberta"
                                        ? clsAndSep(vocabulary, texts, file)
                                        : bosAndEos(options, false, texts, description, file);
    return description;
}

} // namespace

Setting describeVocabularyFiles(const Path& vocabulary) {
    const Options options(vocabulary.parent_path());
    return Setting::of(vocabulary.extension() == ".txt" ? describeWordPiece(vocabulary, options)
                                                        : describeBpe(vocabulary, options),
                       vocabulary);
}

} // namespace headway::tokenizer
