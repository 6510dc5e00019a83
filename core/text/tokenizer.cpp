#include "core/text/tokenizer.h"

#include "core/base/error.h"
#include "core/text/tokenizer/added_tokens.h"
#include "core/text/tokenizer/configured_file.h"
#include "core/text/tokenizer/sentence_piece.h"
#include "core/text/tokenizer/stages.h"
#include "core/text/tokenizer/vocabulary_files.h"
#include "core/text/unicode.h"
#include "core/text/utf8_stream.h"

namespace headway {

using namespace tokenizer;

namespace {

/// Every kind of file is first put in the terms of a tokenizer.json.
Setting describe(const Path& file) {
    const Path name = file.filename();
    if (name == "vocab.txt" || name == "vocab.json") {
        return describeVocabularyFiles(file);
    }
    if (name.extension() == ".model") {
        return describeSentencePiece(file);
    }
    return name == "tokenizer.json" ? describeConfiguredFile(file) : Setting::load(file);
}

} // namespace

/// The file's "truncation" and "padding" are not read: they are what was last asked of the
/// tokenizer before it was saved, and transformers too sets them anew on each call.
struct Tokenizer::Pipeline {
    explicit Pipeline(const Setting& file)
        : model(readModel(file["model"])), normalize(readNormalizer(file["normalizer"])),
          preTokenize(readPreTokenizer(file["pre_tokenizer"])),
          postProcess(readPostProcessor(file["post_processor"])),
          added(file["added_tokens"], *model.vocabulary, normalize),
          decode(readDecoder(file["decoder"])) {
        spellings.reserve(model.vocabulary->size() + added.vocabulary().size());
        for (const auto& [token, id] : *model.vocabulary) {
            spellings.emplace(id, Spelling{token, false});
        }
        for (const auto& [token, id] : added.vocabulary()) {
            spellings.emplace(id, Spelling{token, true});
        }
        for (const auto& [token, id] : added.withSpace()) {
            spellings.at(id).text = token;
        }
        for (const auto& entry : spellings) {
            size = std::max(size, entry.first + 1);
        }
    }

    /// `ids` holds the tokens of all that came before in the text.
    void encodeWords(std::string_view normalizedText, TokenIds& ids) const {
        const Words words = preTokenize({{std::string(normalizedText)}, ids.empty()});
        for (const std::string& word : words.list) {
            model.encode(word, ids);
        }
    }

    std::string bytes(TokenId id, Place place) const {
        const auto found = spellings.find(id);
        return found == spellings.end() ? std::string() : decode(found->second, place);
    }

    Model model;
    Normalizer normalize;
    PreTokenizer preTokenize;
    PostProcessor postProcess;
    AddedTokens added;
    Decoder decode;
    /// They point into the vocabularies.
    std::unordered_map<TokenId, Spelling> spellings;
    TokenId size = 0;
};

Tokenizer Tokenizer::load(const Path& tokenizerJson) {
    Tokenizer result;
    result.m_pipeline = std::make_shared<const Pipeline>(describe(tokenizerJson));
    return result;
}

TokenIds Tokenizer::encode(std::string_view text, SpecialTokens special) const {
    if (!isUtf8(text)) {
        throw InputError("The text is not valid UTF-8.", "Convert it to UTF-8 and try again.");
    }
    const Pipeline& pipeline = *m_pipeline;
    TokenIds ids;
    const auto encodeWords = [&](std::string_view part) { pipeline.encodeWords(part, ids); };
    pipeline.added.beforeNormalizing().scan(text, ids, [&](std::string_view part) {
        pipeline.added.afterNormalizing().scan(pipeline.normalize(std::string(part)), ids,
                                               encodeWords);
    });
    if (special == SpecialTokens::Add) {
        return pipeline.postProcess(std::move(ids));
    }
    return ids;
}

std::string Tokenizer::bytes(TokenId id) const {
    return m_pipeline->bytes(id, Place::Later);
}

std::string Tokenizer::decode(std::span<const TokenId> ids) const {
    Utf8Stream stream;
    std::string text;
    Place place = Place::First;
    for (const TokenId id : ids) {
        text += stream.push(m_pipeline->bytes(id, place));
        if (m_pipeline->spellings.contains(id)) {
            place = Place::Later;
        }
    }
    return text + stream.finish();
}

std::optional<TokenId> Tokenizer::find(std::string_view token) const {
    const auto id = findToken(m_pipeline->added.vocabulary(), token);
    return id ? id : findToken(*m_pipeline->model.vocabulary, token);
}

TokenId Tokenizer::size() const {
    return m_pipeline->size;
}

} // namespace headway
