#include "core/text/unicode.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace headway {
namespace {

using Codes = std::vector<utf8proc_int32_t>;

constexpr char32_t replacement = 0xFFFD;

bool within(char32_t code, char32_t first, char32_t last) {
    return code >= first && code <= last;
}

bool inCategories(char32_t code, utf8proc_category_t first, utf8proc_category_t last) {
    const utf8proc_category_t category = utf8proc_category(code);
    return category >= first && category <= last;
}

int combiningClass(utf8proc_int32_t code) {
    return utf8proc_get_property(code)->combining_class;
}

/// utf8proc's own function for whole texts takes quadratic time to order a run of marks.
Codes decomposed(std::string_view text, utf8proc_option_t options) {
    Codes codes;
    // The longest decomposition, of U+FDFA, has 18 characters.
    std::array<utf8proc_int32_t, 32> parts{};
    for (const std::string_view character : characters(text)) {
        int boundary = 0;
        const auto count = utf8proc_decompose_char(firstUnit(character).code, parts.data(),
                                                   parts.size(), options, &boundary);
        codes.insert(codes.end(), parts.begin(), parts.begin() + count);
    }
    for (auto end = codes.begin(); end != codes.end();) {
        const auto marks = std::find_if(end, codes.end(), combiningClass);
        end = std::find_if_not(marks, codes.end(), combiningClass);
        std::ranges::stable_sort(marks, end, {}, combiningClass);
    }
    return codes;
}

Codes composed(Codes codes) {
    // Older utf8proc loses this vowel after a Hangul syllable. It never composes, so cut before it.
    constexpr utf8proc_int32_t jungseongOYae = 0x11A7;
    constexpr auto options = static_cast<utf8proc_option_t>(UTF8PROC_COMPOSE | UTF8PROC_STABLE);
    Codes result;
    for (auto start = codes.begin(); start != codes.end();) {
        const auto end = std::find(start + 1, codes.end(), jungseongOYae);
        const auto count = utf8proc_normalize_utf32(&*start, end - start, options);
        result.insert(result.end(), start, start + count);
        start = end;
    }
    return result;
}

} // namespace

Utf8Unit firstUnit(std::string_view text) {
    using enum Utf8Unit::State;
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {Whole, 1, lead};
    }
    if (!within(lead, 0xC2, 0xF4)) {
        return {Invalid, 1, replacement};
    }
    const std::size_t length = lead < 0xE0 ? 2 : (lead < 0xF0 ? 3 : 4);
    // The second byte's range rules out overlong forms, surrogates and codes past U+10FFFF.
    char32_t low = lead == 0xE0 ? 0xA0 : (lead == 0xF0 ? 0x90 : 0x80);
    char32_t high = lead == 0xED ? 0x9F : (lead == 0xF4 ? 0x8F : 0xBF);
    char32_t code = lead & (0x7FU >> length);
    for (std::size_t i = 1; i < length; ++i) {
        if (i == text.size()) {
            return {Unfinished, i, replacement};
        }
        const auto byte = static_cast<unsigned char>(text[i]);
        if (!within(byte, low, high)) {
            return {Invalid, i, replacement};
        }
        code = code << 6 | (byte & 0x3FU);
        low = 0x80;
        high = 0xBF;
    }
    return {Whole, length, code};
}

Utf8Unit lastUnit(std::string_view text) {
    std::size_t start = text.size() - 1;
    while (start > 0 && within(static_cast<unsigned char>(text[start]), 0x80, 0xBF)) {
        --start;
    }
    return firstUnit(text.substr(start));
}

bool isUtf8(std::string_view text) {
    while (!text.empty()) {
        const Utf8Unit unit = firstUnit(text);
        if (unit.state != Utf8Unit::State::Whole) {
            return false;
        }
        text.remove_prefix(unit.length);
    }
    return true;
}

std::vector<std::string_view> characters(std::string_view text) {
    std::vector<std::string_view> result;
    while (!text.empty()) {
        result.push_back(text.substr(0, firstUnit(text).length));
        text.remove_prefix(result.back().size());
    }
    return result;
}

void appendUtf8(std::string& text, char32_t code) {
    std::array<utf8proc_uint8_t, 4> bytes{};
    text.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(code, bytes.data()));
}

bool isWhiteSpace(char32_t code) {
    return within(code, '\t', '\r') || code == 0x85 ||
           inCategories(code, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

bool isNumeric(char32_t code) {
    return inCategories(code, UTF8PROC_CATEGORY_ND, UTF8PROC_CATEGORY_NO);
}

bool isPunctuation(char32_t code) {
    return inCategories(code, UTF8PROC_CATEGORY_PC,
                        code < 0x80 ? UTF8PROC_CATEGORY_SO : UTF8PROC_CATEGORY_PO);
}

bool isPrintable(char32_t code) {
    return code == ' ' || inCategories(code, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_SO);
}

bool isWordCharacter(char32_t code) {
    const bool enclosedLetter = within(code, 0x24B6, 0x24E9) || within(code, 0x1F130, 0x1F149) ||
                                within(code, 0x1F150, 0x1F169) || within(code, 0x1F170, 0x1F189);
    const bool joiner = within(code, 0x200C, 0x200D);
    return inCategories(code, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_NL) ||
           utf8proc_category(code) == UTF8PROC_CATEGORY_PC || enclosedLetter || joiner;
}

std::string lowerCase(std::string_view text) {
    std::string result;
    for (const std::string_view character : characters(text)) {
        const char32_t code = firstUnit(character).code;
        appendUtf8(result, utf8proc_tolower(code));
        // The dotted capital I is the one letter whose lower case is two characters.
        result += code == 0x130 ? "\u0307" : "";
    }
    return result;
}

std::string upperCase(std::string_view text) {
    std::string result;
    for (const std::string_view character : characters(text)) {
        if (character == "ß") {
            result += "SS";
        } else {
            appendUtf8(result, utf8proc_toupper(firstUnit(character).code));
        }
    }
    return result;
}

std::string normalized(std::string_view text, NormalForm form) {
    using enum NormalForm;
    const int compatibility = form == Nfkc || form == Nfkd ? UTF8PROC_COMPAT : 0;
    Codes codes =
        decomposed(text, static_cast<utf8proc_option_t>(UTF8PROC_DECOMPOSE | compatibility));
    if (form == Nfc || form == Nfkc) {
        codes = composed(std::move(codes));
    }
    std::string result;
    for (const utf8proc_int32_t code : codes) {
        appendUtf8(result, code);
    }
    return result;
}

} // namespace headway
