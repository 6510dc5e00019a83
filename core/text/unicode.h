#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// What a non-empty text starts with.
struct Utf8Unit {
    enum class State { Whole, Unfinished, Invalid };

    State state;
    /// In bytes. For a faulty unit, as many as one U+FFFD stands for.
    std::size_t length;
    /// U+FFFD unless whole.
    char32_t code;
};

Utf8Unit firstUnit(std::string_view text);
Utf8Unit lastUnit(std::string_view text);
bool isUtf8(std::string_view text);
std::vector<std::string_view> characters(std::string_view text);
void appendUtf8(std::string& text, char32_t code);

using CharacterTest = bool (*)(char32_t);

/// Unicode's White_Space property.
bool isWhiteSpace(char32_t code);
bool isNumeric(char32_t code);
/// Includes the ASCII symbols, such as $ and +.
bool isPunctuation(char32_t code);
/// Neither a control, format, private or unassigned character, nor a space other than U+0020.
bool isPrintable(char32_t code);
/// Letters, marks, digits and connectors: `\w` of Unicode's Technical Standard 18.
bool isWordCharacter(char32_t code);

template <typename Test>
std::string_view withoutLeading(std::string_view text, const Test& test) {
    while (!text.empty() && test(firstUnit(text).code)) {
        text.remove_prefix(firstUnit(text).length);
    }
    return text;
}

template <typename Test>
std::string_view withoutTrailing(std::string_view text, const Test& test) {
    while (!text.empty() && test(lastUnit(text).code)) {
        text.remove_suffix(lastUnit(text).length);
    }
    return text;
}

/// Character by character, with no regard to language or to neighbours.
std::string lowerCase(std::string_view text);
std::string upperCase(std::string_view text);

enum class NormalForm { Nfc, Nfd, Nfkc, Nfkd };

std::string normalized(std::string_view text, NormalForm form);

} // namespace headway
