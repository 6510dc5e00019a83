#include "core/judge/words.h"

#include "core/text/unicode.h"

#include <algorithm>

namespace headway {

namespace {

constexpr std::string_view functionWords =
    " a about also am an and are as at be because been being but by can could did do does for from"
    " had has have he her him his how i if im in into is it its me my no not of on or our she so"
    " than that thats the their them then there theres these they this those to was we were what"
    " when where which who why will with would yes you your youre youll ";

bool isApostrophe(char32_t code) {
    return code == U'\'' || code == U'\u2019';
}

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

void addWord(std::string word, Words& words) {
    const bool negated = word.ends_with("n't") || word == "cannot";
    if (negated) {
        word.resize(word.size() - 3);
        word = word == "ca" ? "can" : word == "wo" ? "will" : word;
    }
    std::erase(word, '\'');
    if (!word.empty()) {
        words.push_back(word);
    }
    if (negated) {
        words.emplace_back("not");
    }
}

/// Rough, but the same for answers and references.
std::string stemOf(std::string word) {
    for (const std::string_view ending : {"s", "ing", "ed", "ly", "e", "y", "i"}) {
        if (word.size() >= ending.size() + 3 && word.ends_with(ending) && !word.ends_with("ss")) {
            word.resize(word.size() - ending.size());
        }
    }
    return word;
}

} // namespace

Words wordsOf(std::string_view text) {
    const std::string lower = lowerCase(text) + "  ";
    Words words;
    std::string word;
    for (std::size_t at = 0; at + 1 < lower.size();) {
        const Utf8Unit unit = firstUnit(std::string_view(lower).substr(at));
        const bool inNumber = !word.empty() && isDigit(word.back()) && isDigit(lower[at + 1]);
        if (isWordCharacter(unit.code) || (inNumber && unit.code == U'.')) {
            appendUtf8(word, unit.code);
        } else if (isApostrophe(unit.code)) {
            word += '\'';
        } else if (!inNumber || unit.code != U',') {
            addWord(std::move(word), words);
            word.clear();
        }
        at += unit.length;
    }
    return words;
}

std::string comparableForm(std::string_view text) {
    const auto closes = [](char32_t code) {
        return isWhiteSpace(code) || code == U'.' || code == U'!' || code == U'\u3002';
    };
    const std::string lower = lowerCase(withoutTrailing(text, closes));
    std::string form;
    for (const std::string_view character : characters(lower)) {
        const char32_t code = firstUnit(character).code;
        if (!isWhiteSpace(code)) {
            appendUtf8(form, isApostrophe(code) ? U'\'' : code);
        }
    }
    return form;
}

bool isListed(const std::string& word, std::string_view list) {
    return list.find(' ' + word + ' ') != std::string_view::npos;
}

Words contentStems(const Words& words) {
    Words stems;
    for (const std::string& word : words) {
        if (!isListed(word, functionWords)) {
            stems.push_back(stemOf(word));
        }
    }
    std::sort(stems.begin(), stems.end());
    stems.erase(std::unique(stems.begin(), stems.end()), stems.end());
    return stems;
}

} // namespace headway
