#include "core/text/tokenizer/stages.h"

#include "core/text/tokenizer/bert.h"
#include "core/text/tokenizer/bpe.h"
#include "core/text/tokenizer/byte_level.h"
#include "core/text/tokenizer/character_map.h"
#include "core/text/tokenizer/decoder_steps.h"
#include "core/text/tokenizer/limits.h"
#include "core/text/tokenizer/spaces.h"
#include "core/text/tokenizer/split.h"
#include "core/text/tokenizer/template_processing.h"
#include "core/text/tokenizer/word_piece.h"
#include "core/text/unicode.h"

namespace headway::tokenizer {
namespace {

template <typename Stage>
struct Row {
    std::string_view type;
    Stage (*read)(const Setting& section);
};

template <typename Stage>
Stage readByType(const Setting& section, const std::string& type, const std::string& stageName,
                 std::initializer_list<Row<Stage>> table) {
    for (const Row<Stage>& row : table) {
        if (row.type == type) {
            return row.read(section);
        }
    }
    section.refuse("the " + stageName + " \"" + type + "\"");
}

std::size_t sizeOf(const auto& textOrIds) {
    return textOrIds.size();
}

std::size_t sizeOf(const Words& words) {
    std::size_t size = 0;
    for (const std::string& word : words.list) {
        size += word.size();
    }
    return size;
}

/// One stage that runs those of a list in turn.
template <typename Stage>
Stage readSequence(const Setting& section, std::string_view key, Stage (*read)(const Setting&)) {
    std::vector<Stage> stages;
    for (const Setting& item : stagesOf(section, key)) {
        stages.push_back(read(item));
    }
    return [stages = std::move(stages)](typename Stage::result_type value) {
        const std::size_t before = sizeOf(value);
        for (const Stage& stage : stages) {
            value = stage(std::move(value));
            checkGrowth(before, sizeOf(value));
        }
        return value;
    };
}

template <NormalForm Form>
Normalizer readNormalForm(const Setting& /*section*/) {
    return [](const std::string& text) { return normalized(text, Form); };
}

/// Old files do not name the model's type, but its fields give it away.
std::string modelType(const Setting& section) {
    if (!section.isObject()) {
        section.reject("is missing");
    }
    if (!section["type"].isNull()) {
        return section["type"].text();
    }
    if (!section["merges"].isNull()) {
        return "BPE";
    }
    if (section["vocab"].isList()) {
        return "Unigram";
    }
    return section["max_input_chars_per_word"].isNull() ? "WordLevel" : "WordPiece";
}

} // namespace

Normalizer readNormalizer(const Setting& section) {
    if (section.isNull()) {
        return std::identity();
    }
    return readByType<Normalizer>(
        section, section["type"].text(), "normalizer",
        {
            {"BertNormalizer", readBertNormalizer},
            {"CharacterMap", readCharacterMap},
            {"Prepend", readPrepend},
            {"Replace", readReplace},
            {"NFC", readNormalForm<NormalForm::Nfc>},
            {"NFD", readNormalForm<NormalForm::Nfd>},
            {"NFKC", readNormalForm<NormalForm::Nfkc>},
            {"NFKD", readNormalForm<NormalForm::Nfkd>},
            {"Lowercase", [](const Setting&) { return Normalizer(lowerCase); }},
            {"Sequence",
             [](const Setting& s) { return readSequence(s, "normalizers", readNormalizer); }},
        });
}

PreTokenizer readPreTokenizer(const Setting& section) {
    if (section.isNull()) {
        return std::identity();
    }
    return readByType<PreTokenizer>(
        section, section["type"].text(), "pre-tokenizer",
        {
            {"BertPreTokenizer", readBertPreTokenizer},
            {"ByteLevel", readByteLevel},
            {"Digits", readDigits},
            {"Metaspace", readMetaspace},
            {"Punctuation", readPunctuation},
            {"Split", readSplit},
            {"Sequence",
             [](const Setting& s) { return readSequence(s, "pretokenizers", readPreTokenizer); }},
        });
}

Model readModel(const Setting& section) {
    return readByType<Model>(section, modelType(section), "tokenizer model",
                             {{"BPE", readBpe}, {"WordPiece", readWordPiece}});
}

Vocabulary readVocabulary(const Setting& tokens) {
    const std::vector<Setting> members = tokens.members();
    Vocabulary vocabulary;
    vocabulary.reserve(members.size());
    for (const Setting& token : members) {
        vocabulary.emplace(token.key(), token.id());
    }
    return vocabulary;
}

PostProcessor readPostProcessor(const Setting& section) {
    if (section.isNull()) {
        return std::identity();
    }
    return readByType<PostProcessor>(
        section, section["type"].text(), "post-processor",
        {
            // This one adjusts offsets only, and those are not kept.
            {"ByteLevel", [](const Setting&) { return PostProcessor(std::identity()); }},
            {"BertProcessing", readClsAndSep},
            {"RobertaProcessing", readClsAndSep},
            {"TemplateProcessing", readTemplateProcessing},
            {"Sequence",
             [](const Setting& s) { return readSequence(s, "processors", readPostProcessor); }},
        });
}

Decoder readDecoder(const Setting& section) {
    return readByType<Decoder>(
        section, section.isNull() ? "null" : section["type"].text(), "decoder",
        {{"ByteLevel", [](const Setting&) { return Decoder(byteLevelBytes); }},
         {"ByteFallback", [](const Setting&) { return Decoder(fallbackByte); }},
         {"Metaspace", readMetaspaceDecoder},
         {"Replace", readReplaceDecoder},
         {"Sequence", readDecoderSequence},
         {"WordPiece", readWordPieceDecoder}});
}

} // namespace headway::tokenizer
