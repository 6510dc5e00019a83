#include "core/text/tokenizer/split.h"

#include <array>

namespace headway::tokenizer {
namespace {

Keep readBehaviour(const Setting& behaviour) {
    constexpr std::array names{"Removed", "Isolated", "MergedWithPrevious", "MergedWithNext",
                               "Contiguous"};
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (behaviour.text() == names.at(i)) {
            return static_cast<Keep>(i);
        }
    }
    behaviour.refuse("the split behaviour \"" + behaviour.text() + "\"");
}

/// Whether two neighbouring stretches stay one word.
bool joins(Keep keep, bool leftMatches, bool rightMatches) {
    switch (keep) {
    case Keep::MergedWithPrevious:
        return !leftMatches && rightMatches;
    case Keep::MergedWithNext:
        return leftMatches && !rightMatches;
    case Keep::Contiguous:
        return leftMatches == rightMatches;
    default:
        return false;
    }
}

void split(std::string_view text, const Pattern& pattern, Keep keep, bool invert, Words& words) {
    std::size_t done = 0;
    std::optional<bool> lastMatched;
    const auto advance = [&](std::size_t end, bool matches) {
        const std::string_view stretch = text.substr(done, end - done);
        if (lastMatched && joins(keep, *lastMatched, matches)) {
            words.list.back() += stretch;
        } else if (keep != Keep::Removed || !matches) {
            words.list.emplace_back(stretch);
        } else if (words.list.empty() && !stretch.empty()) {
            words.startsText = false;
        }
        done = end;
        lastMatched = matches;
    };
    for (const Match& match : pattern.findAll(text)) {
        if (match.begin > done) {
            advance(match.begin, invert);
        }
        advance(match.end, !invert);
    }
    if (done < text.size()) {
        advance(text.size(), invert);
    }
}

} // namespace

PreTokenizer splitter(const Pattern& pattern, Keep keep, bool invert) {
    return [pattern, keep, invert](const Words& texts) {
        Words words{{}, texts.startsText};
        for (const std::string& text : texts.list) {
            split(text, pattern, keep, invert, words);
        }
        std::erase(words.list, "");
        return words;
    };
}

PreTokenizer readSplit(const Setting& section) {
    return splitter(Pattern::read(section["pattern"]), readBehaviour(section["behavior"]),
                    section["invert"].flag(false));
}

PreTokenizer readDigits(const Setting& section) {
    return splitter(Pattern::character(isNumeric),
                    section["individual_digits"].flag(false) ? Keep::Isolated : Keep::Contiguous);
}

PreTokenizer readPunctuation(const Setting& section) {
    const Setting behaviour = section["behavior"];
    return splitter(Pattern::character(isPunctuation),
                    behaviour.isNull() ? Keep::Isolated : readBehaviour(behaviour));
}

} // namespace headway::tokenizer
