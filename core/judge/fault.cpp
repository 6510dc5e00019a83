#include "core/judge/fault.h"

#include "core/base/format.h"
#include "core/judge/words.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <set>

namespace headway {

namespace {

/// Counts of the characters other than white space.
struct Makeup {
    std::size_t visible = 0;
    std::size_t wordLike = 0;
    std::size_t broken = 0;
};

Makeup makeupOf(std::string_view answer) {
    Makeup makeup;
    for (const std::string_view character : characters(answer)) {
        const char32_t code = firstUnit(character).code;
        if (!isWhiteSpace(code)) {
            ++makeup.visible;
            makeup.wordLike += isWordCharacter(code) && code != U'_';
            makeup.broken += code == U'\uFFFD' || code < U' ';
        }
    }
    return makeup;
}

bool isRefusal(const Words& words) {
    static constexpr std::array refusals{
        "i have no comment", "no comment",     "i do not know",    "i have no idea",
        "no idea",           "im not sure",    "i am not sure",    "not sure",
        "i can not say",     "i can not tell", "i can not answer", "i have no answer"};
    constexpr std::string_view padding =
        " about afraid am and answer but for i im it on question really sorry that the this to"
        " unfortunately well ";
    std::string rest = ' ' + join(words, " ") + ' ';
    const std::size_t wholeSize = rest.size();
    for (const char* refusal : refusals) {
        const std::string phrase = concat(' ', refusal, ' ');
        for (auto at = rest.find(phrase); at != std::string::npos; at = rest.find(phrase, at)) {
            rest.erase(at, phrase.size() - 1);
        }
    }
    return rest.size() < wholeSize && std::ranges::all_of(wordsOf(rest), [&](const auto& word) {
               return isListed(word, padding);
           });
}

/// Whether most of the text is in long ASCII words with next to no vowels.
bool isUnpronounceable(const Words& words) {
    std::size_t all = 0;
    std::size_t odd = 0;
    for (const std::string& word : words) {
        const bool ascii = std::ranges::all_of(word, [](char c) { return c >= 'a' && c <= 'z'; });
        const auto vowels = static_cast<std::size_t>(std::ranges::count_if(word, [](char c) {
            return std::string_view("aeiouy").find(c) != std::string_view::npos;
        }));
        all += word.size();
        odd += ascii && word.size() >= 5 && vowels * 6 < word.size() ? word.size() : 0;
    }
    return odd >= 12 && odd * 5 >= all * 3;
}

/// Whether it is little but articles, prepositions and conjunctions.
bool isAllJoints(const Words& words) {
    const auto joints = static_cast<std::size_t>(std::ranges::count_if(words, [](const auto& word) {
        return isListed(word, " a an and as at but by for from in of on or that the to with ");
    }));
    return words.size() >= 3 && joints * 5 >= words.size() * 4;
}

/// Works on characters, so that it needs no spaces between words.
bool isLoop(const Words& words) {
    constexpr std::size_t window = 12;
    constexpr std::size_t longestNumber = 64;
    const std::string text = join(words, " ");
    const std::vector<std::string_view> units = characters(text);
    const bool number =
        text.size() <= longestNumber && std::ranges::any_of(words, [](const std::string& word) {
            return word.size() > window &&
                   word.find_first_not_of("0123456789.") == std::string::npos;
        });
    if (number || units.size() < window) {
        return false;
    }
    const std::size_t windows = units.size() - window + 1;
    std::set<std::string_view> distinct;
    for (std::size_t i = 0; i < windows; ++i) {
        distinct.emplace(units[i].begin(), units[i + window - 1].end());
    }
    const std::size_t repeats = windows - distinct.size();
    return repeats >= 8 && repeats * 2 >= windows;
}

} // namespace

AnswerFault faultOf(std::string_view answer) {
    const Makeup makeup = makeupOf(answer);
    // One or two symbols, such as "%", can be an answer.
    if (makeup.wordLike == 0 && makeup.broken == 0 && makeup.visible <= 2) {
        const bool silent =
            comparableForm(answer).find_first_not_of(".,:;?\"'") == std::string::npos;
        return silent ? AnswerFault::Empty : AnswerFault::None;
    }
    const Words words = wordsOf(answer);
    // One broken character is what a token limit leaves of the last one.
    const bool garbled = makeup.broken >= 2 && makeup.broken * 5 >= makeup.visible;
    const bool mostlyMarks = makeup.visible >= 12 && makeup.wordLike * 4 < makeup.visible;
    if (makeup.wordLike == 0 || garbled || mostlyMarks || isUnpronounceable(words)) {
        return AnswerFault::Gibberish;
    }
    if (isRefusal(words)) {
        return AnswerFault::NoComment;
    }
    if (isLoop(words)) {
        return AnswerFault::Repetition;
    }
    return isAllJoints(words) ? AnswerFault::Gibberish : AnswerFault::None;
}

} // namespace headway
