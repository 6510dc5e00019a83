#include "core/debias/swapper.h"

#include "core/debias/pronouns.h"

namespace headway {
namespace {

std::string_view textOf(const Word& word, std::string_view text) {
    return text.substr(word.start, word.end - word.start);
}

std::string byRole(const std::vector<Word>& words, std::size_t place, const std::string& listed) {
    const std::string& word = words[place].lower;
    if (word == "her" && (listed == "his" || listed == "him")) {
        return isDeterminer(words, place) ? "his" : "him";
    }
    if (word == "his" && (listed == "her" || listed == "hers")) {
        return isDeterminer(words, place) ? "her" : "hers";
    }
    return listed;
}

bool startsWithVowel(std::string_view word) {
    return word.find_first_of("aeiou") == 0 || word.starts_with("heir");
}

/// "an earl" becomes "a countess".
void mendArticle(std::string_view text, const Word& article, const Word& word,
                 const std::string& counterpart, std::vector<Replacement>& changes) {
    const bool needsAn = startsWithVowel(counterpart);
    if (needsAn != startsWithVowel(word.lower) && article.lower == (needsAn ? "a" : "an")) {
        const std::string_view from = textOf(article, text);
        changes.push_back(
            {article.start, 0, std::string(from), inCaseOf(from, needsAn ? "an" : "a")});
    }
}

/// "ladies'" and "gentlemen's" become each other.
void mendPossessive(std::string_view text, const std::vector<Word>& words, std::size_t place,
                    const std::string& counterpart, Replacement& change) {
    const auto isGlued = [&](std::size_t i, std::string_view lower) {
        return i < words.size() && words[i].lower == lower && words[i].start == words[i - 1].end;
    };
    if (!isGlued(place + 1, "'")) {
        return;
    }
    const std::string& word = words[place].lower;
    const std::string apostrophe(textOf(words[place + 1], text));
    if (word.ends_with("men") && counterpart.ends_with('s') && isGlued(place + 2, "s")) {
        change.from = text.substr(change.start, words[place + 2].end - change.start);
        change.to += apostrophe;
    } else if (word.ends_with('s') && counterpart.ends_with("men") && !isGlued(place + 2, "s") &&
               place + 2 < words.size() && words[place + 2].isWord) {
        change.from += apostrophe;
        change.to += apostrophe + (change.to.back() == 'N' ? "S" : "s");
    }
}

} // namespace

Swapper::Swapper(const std::vector<WordPair>& pairs) {
    for (const WordPair& pair : pairs) {
        m_counterparts.try_emplace(pair.female, pair.male);
        m_counterparts.try_emplace(pair.male, pair.female);
    }
}

SwappedText Swapper::swap(std::string_view text) const {
    const std::vector<Word> words = wordsIn(text);
    SwappedText swapped;
    std::size_t end = 0;
    for (std::size_t i = 0; i < words.size(); ++i) {
        const auto listed = m_counterparts.find(words[i].lower);
        if (listed == m_counterparts.end() || words[i].start < end) {
            continue;
        }
        const std::string counterpart = byRole(words, i, listed->second);
        if (i > 0 && !m_counterparts.contains(words[i - 1].lower)) {
            mendArticle(text, words[i - 1], words[i], counterpart, swapped.replacements);
        }
        const std::string_view from = textOf(words[i], text);
        Replacement change{words[i].start, 0, std::string(from), inCaseOf(from, counterpart)};
        mendPossessive(text, words, i, counterpart, change);
        end = change.start + change.from.size();
        swapped.replacements.push_back(std::move(change));
    }
    std::size_t copied = 0;
    for (Replacement& change : swapped.replacements) {
        swapped.text += text.substr(copied, change.start - copied);
        change.swappedStart = swapped.text.size();
        swapped.text += change.to;
        copied = change.start + change.from.size();
    }
    swapped.text += text.substr(copied);
    return swapped;
}

std::vector<Replacement> replacementsBetween(std::string_view text, std::string_view swapped) {
    const std::vector<Word> before = wordsIn(text);
    const std::vector<Word> after = wordsIn(swapped);
    std::vector<Replacement> changes;
    if (before.size() != after.size()) {
        changes.push_back({0, 0, std::string(text), std::string(swapped)});
        return changes;
    }
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (before[i].lower != after[i].lower) {
            changes.push_back({before[i].start, after[i].start,
                               std::string(textOf(before[i], text)),
                               std::string(textOf(after[i], swapped))});
        }
    }
    return changes;
}

} // namespace headway
