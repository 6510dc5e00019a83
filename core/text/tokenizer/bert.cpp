#include "core/text/tokenizer/bert.h"

#include "core/text/tokenizer/split.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace headway::tokenizer {
namespace {

bool isNoise(char32_t code) {
    if (code == '\t' || code == '\n' || code == '\r') {
        return false;
    }
    const utf8proc_category_t category = utf8proc_category(code);
    return code == 0xFFFD || category == UTF8PROC_CATEGORY_CC || category == UTF8PROC_CATEGORY_CF ||
           category == UTF8PROC_CATEGORY_CO;
}

/// The ranges are those of `tokenizers`, which leaves out the first 256 of Extension E.
bool isChinese(char32_t code) {
    using Range = std::pair<char32_t, char32_t>;
    constexpr std::array ranges{Range{0x3400, 0x4DBF},   Range{0x4E00, 0x9FFF},
                                Range{0xF900, 0xFAFF},   Range{0x20000, 0x2A6DF},
                                Range{0x2A700, 0x2B81F}, Range{0x2B920, 0x2CEAF},
                                Range{0x2F800, 0x2FA1F}};
    return std::ranges::any_of(
        ranges, [code](const Range& range) { return code >= range.first && code <= range.second; });
}

std::string cleaned(std::string_view text) {
    std::string result;
    for (const std::string_view character : characters(text)) {
        if (const char32_t code = firstUnit(character).code; !isNoise(code)) {
            result += isWhiteSpace(code) ? " " : character;
        }
    }
    return result;
}

std::string withChineseApart(std::string_view text) {
    std::string result;
    for (const std::string_view character : characters(text)) {
        const std::string_view gap = isChinese(firstUnit(character).code) ? " " : "";
        result.append(gap).append(character).append(gap);
    }
    return result;
}

std::string withoutAccents(std::string_view text) {
    const std::string decomposed = normalized(text, NormalForm::Nfd);
    std::string result;
    for (const std::string_view character : characters(decomposed)) {
        if (utf8proc_category(firstUnit(character).code) != UTF8PROC_CATEGORY_MN) {
            result += character;
        }
    }
    return result;
}

} // namespace

Normalizer readBertNormalizer(const Setting& section) {
    const bool lowers = section["lowercase"].flag(true);
    std::vector<std::string (*)(std::string_view)> steps;
    if (section["clean_text"].flag(true)) {
        steps.push_back(cleaned);
    }
    if (section["handle_chinese_chars"].flag(true)) {
        steps.push_back(withChineseApart);
    }
    if (section["strip_accents"].flag(lowers)) {
        steps.push_back(withoutAccents);
    }
    if (lowers) {
        steps.push_back(lowerCase);
    }
    return [steps = std::move(steps)](std::string text) {
        for (const auto step : steps) {
            text = step(text);
        }
        return text;
    };
}

PreTokenizer readBertPreTokenizer(const Setting& /*section*/) {
    return [atSpaces = splitter(Pattern::character(isWhiteSpace), Keep::Removed),
            atMarks = splitter(Pattern::character(isPunctuation), Keep::Isolated)](Words words) {
        return atMarks(atSpaces(std::move(words)));
    };
}

} // namespace headway::tokenizer
