#include "core/debias/sentence_words.h"

#include <algorithm>
#include <array>
#include <utf8proc.h>

namespace headway {
namespace {

/// Moves `at` past the character. A byte that is not UTF-8 counts as U+FFFD.
utf8proc_int32_t nextCharacter(std::string_view text, std::size_t& at) {
    utf8proc_int32_t character = 0;
    const utf8proc_ssize_t length =
        utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data() + at),
                         static_cast<utf8proc_ssize_t>(text.size() - at), &character);
    at += static_cast<std::size_t>(std::max<utf8proc_ssize_t>(length, 1));
    return length > 0 ? character : 0xFFFD;
}

void append(utf8proc_int32_t character, std::string& text) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(character, bytes.data()));
}

utf8proc_int32_t straightened(utf8proc_int32_t character) {
    if (character == 0x2018 || character == 0x2019) {
        return '\'';
    }
    return character == 0x201C || character == 0x201D ? '"' : character;
}

} // namespace

std::vector<Word> wordsIn(std::string_view text) {
    std::vector<Word> words;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t start = at;
        const utf8proc_int32_t character = nextCharacter(text, at);
        const utf8proc_category_t category = utf8proc_category(character);
        if (category >= UTF8PROC_CATEGORY_ZS && category <= UTF8PROC_CATEGORY_CF) {
            continue;
        }
        const bool isWord = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
        if (!isWord || words.empty() || !words.back().isWord || words.back().end != start) {
            words.push_back({.start = start, .isWord = isWord});
        }
        words.back().end = at;
        append(straightened(utf8proc_tolower(character)), words.back().lower);
    }
    return words;
}

std::string inCaseOf(std::string_view model, std::string_view word) {
    std::vector<bool> upper;
    for (std::size_t at = 0; at < model.size();) {
        const utf8proc_int32_t character = nextCharacter(model, at);
        upper.push_back(utf8proc_tolower(character) != character);
    }
    const bool first = !upper.empty() && upper.front();
    const bool all =
        upper.size() > 1 && std::find(upper.begin(), upper.end(), false) == upper.end();
    std::string cased;
    for (std::size_t at = 0; at < word.size();) {
        const utf8proc_int32_t character = nextCharacter(word, at);
        append(all || (first && cased.empty()) ? utf8proc_toupper(character) : character, cased);
    }
    return cased;
}

} // namespace headway
