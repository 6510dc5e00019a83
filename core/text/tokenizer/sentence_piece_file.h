#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <string>
#include <vector>

namespace headway::tokenizer {

/// What bears on encoding in a tokenizer.model. The numbers and defaults are those of
/// sentencepiece_model.proto.
struct SentencePieceFile {
    enum class Algorithm : std::uint64_t { Unigram = 1, Bpe, Word, Character };
    enum class Kind : std::uint64_t { Normal = 1, Unknown, Control, UserDefined, Unused, Byte };

    struct Piece {
        std::string text;
        float score = 0;
        Kind kind = Kind::Normal;
    };

    /// Throws InputError for a damaged file, or one of another format.
    static SentencePieceFile read(const Path& file);

    /// By id.
    std::vector<Piece> pieces;
    Algorithm algorithm = Algorithm::Unigram;
    bool spaceEndsWords = false;
    bool byteFallback = false;
    std::string bos = "<s>";
    std::string eos = "</s>";

    std::string normalizationRules;
    bool addsSpace = true;
    bool removesExtraSpaces = true;
    bool marksSpaces = true;
};

} // namespace headway::tokenizer
