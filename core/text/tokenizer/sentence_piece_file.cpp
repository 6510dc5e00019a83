#include "core/text/tokenizer/sentence_piece_file.h"

#include "core/base/error.h"
#include "core/text/unicode.h"

#include <bit>
#include <cmath>

namespace headway::tokenizer {
namespace {

struct Damaged : std::exception {};

/// One field of a protocol buffer's message.
struct Field {
    std::uint64_t number = 0;
    std::uint64_t value = 0;
    /// Of a text or a message within.
    std::string_view bytes;
};

std::string_view take(std::string_view& rest, std::uint64_t count) {
    if (count > rest.size()) {
        throw Damaged();
    }
    const std::string_view taken = rest.substr(0, count);
    rest.remove_prefix(count);
    return taken;
}

std::uint64_t takeByte(std::string_view& rest) {
    return static_cast<unsigned char>(take(rest, 1).front());
}

std::uint64_t takeVarint(std::string_view& rest) {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        const std::uint64_t byte = takeByte(rest);
        value |= (byte & 0x7FU) << shift;
        if (byte < 0x80) {
            return value;
        }
    }
    throw Damaged();
}

std::vector<Field> fieldsOf(std::string_view message) {
    enum Wire : std::uint64_t { Varint = 0, Fixed64 = 1, Counted = 2, Fixed32 = 5 };
    std::vector<Field> fields;
    while (!message.empty()) {
        const std::uint64_t tag = takeVarint(message);
        const std::uint64_t wire = tag % 8;
        Field field{tag / 8, 0, {}};
        if (wire == Varint) {
            field.value = takeVarint(message);
        } else if (wire == Counted) {
            const std::uint64_t length = takeVarint(message);
            field.bytes = take(message, length);
        } else if (wire == Fixed32 || wire == Fixed64) {
            for (int shift = 0; shift < (wire == Fixed32 ? 32 : 64); shift += 8) {
                field.value |= takeByte(message) << shift;
            }
        } else {
            throw Damaged();
        }
        fields.push_back(field);
    }
    return fields;
}

SentencePieceFile::Piece readPiece(std::string_view message) {
    SentencePieceFile::Piece piece;
    for (const Field& field : fieldsOf(message)) {
        if (field.number == 1) {
            piece.text = field.bytes;
        } else if (field.number == 2) {
            piece.score = std::bit_cast<float>(static_cast<std::uint32_t>(field.value));
        } else if (field.number == 3) {
            piece.kind = static_cast<SentencePieceFile::Kind>(field.value);
        }
    }
    if (piece.text.empty() || !isUtf8(piece.text) || std::isnan(piece.score)) {
        throw Damaged();
    }
    return piece;
}

void readTrainerSpec(std::string_view message, SentencePieceFile& model) {
    for (const Field& field : fieldsOf(message)) {
        if (field.number == 3) {
            model.algorithm = static_cast<SentencePieceFile::Algorithm>(field.value);
        } else if (field.number == 24) {
            model.spaceEndsWords = field.value != 0;
        } else if (field.number == 35) {
            model.byteFallback = field.value != 0;
        } else if (field.number == 46) {
            model.bos = field.bytes;
        } else if (field.number == 47) {
            model.eos = field.bytes;
        }
    }
}

void readNormalizerSpec(std::string_view message, SentencePieceFile& model) {
    for (const Field& field : fieldsOf(message)) {
        if (field.number == 2) {
            model.normalizationRules = field.bytes;
        } else if (field.number == 3) {
            model.addsSpace = field.value != 0;
        } else if (field.number == 4) {
            model.removesExtraSpaces = field.value != 0;
        } else if (field.number == 5) {
            model.marksSpaces = field.value != 0;
        }
    }
}

SentencePieceFile readModel(std::string_view message) {
    SentencePieceFile model;
    // It comes last, so a file that was cut between two fields lacks it.
    bool hasNormalizer = false;
    for (const Field& field : fieldsOf(message)) {
        if (field.number == 1) {
            model.pieces.push_back(readPiece(field.bytes));
        } else if (field.number == 2) {
            readTrainerSpec(field.bytes, model);
        } else if (field.number == 3) {
            readNormalizerSpec(field.bytes, model);
            hasNormalizer = true;
        }
    }
    if (model.pieces.empty() || !hasNormalizer) {
        throw Damaged();
    }
    return model;
}

/// Each line of such a file is a token in base64 and its rank, and the first token is one byte.
bool isTiktoken(std::string_view content) {
    return content.find("== 0") == 2;
}

} // namespace

SentencePieceFile SentencePieceFile::read(const Path& file) {
    const std::string content = readFile(file);
    if (isTiktoken(content)) {
        throw InputError(file.string() + " is a tiktoken file, which names neither the special "
                                         "tokens nor how a text is split.",
                         "Put the model's tokenizer.json beside it.");
    }
    if (content.starts_with("version https://git-lfs")) {
        throw InputError(file.string() + " is only a Git LFS pointer to the tokenizer.",
                         "Run `git lfs pull` in the model's folder.");
    }
    try {
        return readModel(content);
    } catch (const Damaged&) {
        throw InputError(file.string() + " is not a whole SentencePiece model.",
                         "Copy or fetch it again.");
    }
}

} // namespace headway::tokenizer
