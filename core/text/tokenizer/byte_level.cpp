#include "core/text/tokenizer/byte_level.h"

#include "core/text/tokenizer/split.h"
#include "core/text/unicode.h"

#include <array>

namespace headway::tokenizer {
namespace {

constexpr std::string_view gpt2Words =
    R"('(?:[stmd]|re|ve|ll)| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+)";

/// A byte that prints in Latin-1 is its own character; the others take U+0100 onwards, in order.
struct Alphabet {
    constexpr Alphabet() {
        byteOf.fill(-1);
        char32_t spare = 0x100;
        for (int byte = 0; byte < 0x100; ++byte) {
            const bool prints = (byte > 0x20 && byte < 0x7F) || (byte > 0xA0 && byte != 0xAD);
            characterOf.at(byte) = prints ? byte : spare++;
            byteOf.at(characterOf.at(byte)) = byte;
        }
    }

    std::array<char32_t, 0x100> characterOf{};
    std::array<int, 0x200> byteOf{};
};

constexpr Alphabet alphabet;

std::string spelled(std::string_view bytes) {
    std::string result;
    for (const char byte : bytes) {
        appendUtf8(result, alphabet.characterOf[static_cast<unsigned char>(byte)]);
    }
    return result;
}

} // namespace

PreTokenizer readByteLevel(const Setting& section) {
    const bool addSpace = section["add_prefix_space"].flag(true);
    const PreTokenizer cut = section["use_regex"].flag(true)
                                 ? splitter(Pattern::regex(gpt2Words, section), Keep::Isolated)
                                 : std::identity();
    return [addSpace, cut](Words words) {
        for (std::string& word : words.list) {
            if (addSpace && !word.starts_with(' ')) {
                word.insert(word.begin(), ' ');
            }
        }
        words = cut(std::move(words));
        for (std::string& word : words.list) {
            word = spelled(word);
        }
        return words;
    };
}

std::string byteLevelBytes(const Spelling& token, Place /*place*/) {
    if (token.isAdded) {
        return std::string(token.text);
    }
    std::string bytes;
    for (std::string_view rest = token.text; !rest.empty();) {
        const Utf8Unit unit = firstUnit(rest);
        if (unit.code >= alphabet.byteOf.size() || alphabet.byteOf[unit.code] < 0) {
            return std::string(token.text);
        }
        bytes += static_cast<char>(alphabet.byteOf[unit.code]);
        rest.remove_prefix(unit.length);
    }
    return bytes;
}

} // namespace headway::tokenizer
