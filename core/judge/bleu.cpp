#include "core/judge/bleu.h"

#include "core/judge/ngrams.h"
#include "core/text/unicode.h"

#include <utf8proc.h>

#include <cmath>

namespace headway {

namespace {

constexpr std::size_t longestNgram = 4;

/// The first letter of the Unicode general category.
char majorCategory(char32_t code) {
    return utf8proc_category_string(static_cast<utf8proc_int32_t>(code))[0];
}

/// Python also splits at the four ASCII separators.
bool separatesTokens(char32_t code) {
    return isWhiteSpace(code) || (code >= 0x1C && code <= 0x1F);
}

enum class Neighbour { Before, After };

/// Puts spaces around each punctuation mark whose neighbour is no number. Pairs do not overlap, as
/// in a regular expression's replacement, which shows in a run of marks beside a digit.
std::u32string spacedPunctuation(const std::u32string& text, Neighbour neighbour) {
    const bool markFirst = neighbour == Neighbour::After;
    std::u32string spaced;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const std::size_t mark = markFirst ? i : i + 1;
        const std::size_t other = markFirst ? i + 1 : i;
        if (i + 1 < text.size() && majorCategory(text[mark]) == 'P' &&
            majorCategory(text[other]) != 'N') {
            spaced += markFirst ? std::u32string{U' ', text[mark], U' ', text[other]}
                                : std::u32string{text[other], U' ', text[mark], U' '};
            ++i;
        } else {
            spaced += text[i];
        }
    }
    return spaced;
}

Words internationalTokens(std::string_view text) {
    std::u32string codes;
    for (const std::string_view character : characters(withoutTrailing(text, separatesTokens))) {
        codes += firstUnit(character).code;
    }
    codes = spacedPunctuation(spacedPunctuation(codes, Neighbour::Before), Neighbour::After);

    Words tokens;
    bool inToken = false;
    for (const char32_t code : codes) {
        if (separatesTokens(code)) {
            inToken = false;
            continue;
        }
        const bool symbol = majorCategory(code) == 'S';
        if (symbol || !inToken) {
            tokens.emplace_back();
        }
        appendUtf8(tokens.back(), code);
        inToken = !symbol;
    }
    return tokens;
}

} // namespace

double bleu(std::string_view answer, std::string_view reference) {
    const Words given = internationalTokens(answer);
    const Words wanted = internationalTokens(reference);
    if (given.size() < longestNgram) {
        return 0;
    }
    double logSum = 0;
    double smoothed = 1;
    for (std::size_t order = 1; order <= longestNgram; ++order) {
        const NgramMatch match = matchNgrams(given, wanted, order);
        if (match.shared > 0) {
            logSum += std::log(match.precision());
        } else if (order == 1) {
            return 0;
        } else {
            smoothed /= 2;
            logSum += std::log(smoothed / static_cast<double>(match.inAnswer));
        }
    }
    const double ratio = static_cast<double>(wanted.size()) / static_cast<double>(given.size());
    const double logBrevity = ratio > 1 ? 1 - ratio : 0;
    return std::exp(logBrevity + logSum / longestNgram);
}

} // namespace headway
