#include "core/judge/rouge.h"

#include "core/judge/ngrams.h"
#include "core/text/unicode.h"

#include <algorithm>

namespace headway {

namespace {

struct Summary {
    std::vector<Words> sentences;
    Words words;
};

void replaceAll(std::string& text, std::string_view part, std::string_view replacement) {
    for (auto at = text.find(part); at != std::string::npos;
         at = text.find(part, at + replacement.size())) {
        text.replace(at, part.size(), replacement);
    }
}

Summary summaryOf(std::string_view original) {
    std::string text(original);
    replaceAll(text, " . ", "\n");
    // Python lowers U+0130 to two characters, and the second ends the word.
    replaceAll(text, "\u0130", "i\u0307");

    Summary summary{{Words{}}, {}};
    std::string word;
    for (const char c : lowerCase(text) + '\n') {
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
            word += c;
            continue;
        }
        if (!word.empty()) {
            summary.sentences.back().push_back(word);
            summary.words.push_back(word);
            word.clear();
        }
        if (c == '\n') {
            summary.sentences.emplace_back();
        }
    }
    return summary;
}

/// Marks the reference's words on a longest common subsequence. Which one is taken matters to the
/// union: on a tie, the walk back gives up a word of the reference.
void markCommonSubsequence(const Words& answer, const Words& reference, std::vector<bool>& marked) {
    const std::size_t width = answer.size() + 1;
    std::vector<int> table((reference.size() + 1) * width);
    const auto length = [&](std::size_t r, std::size_t a) -> int& { return table[r * width + a]; };
    for (std::size_t r = 1; r <= reference.size(); ++r) {
        for (std::size_t a = 1; a <= answer.size(); ++a) {
            length(r, a) = reference[r - 1] == answer[a - 1]
                               ? length(r - 1, a - 1) + 1
                               : std::max(length(r - 1, a), length(r, a - 1));
        }
    }
    for (std::size_t r = reference.size(), a = answer.size(); r > 0 && a > 0;) {
        if (reference[r - 1] == answer[a - 1]) {
            marked[--r] = true;
            --a;
        } else if (length(r, a - 1) > length(r - 1, a)) {
            --a;
        } else {
            --r;
        }
    }
}

double summaryLevelLcs(const Summary& answer, const Summary& reference) {
    Words hits;
    for (const Words& wanted : reference.sentences) {
        std::vector<bool> marked(wanted.size());
        for (const Words& given : answer.sentences) {
            markCommonSubsequence(given, wanted, marked);
        }
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (marked[i]) {
                hits.push_back(wanted[i]);
            }
        }
    }
    // A word of the answer counts once, however many sentences it matches.
    NgramMatch match = matchNgrams(answer.words, hits, 1);
    match.inReference = reference.words.size();
    return match.f1();
}

} // namespace

Rouge rouge(std::string_view answer, std::string_view reference) {
    const Summary given = summaryOf(answer);
    const Summary wanted = summaryOf(reference);
    return {matchNgrams(given.words, wanted.words, 1).f1(),
            matchNgrams(given.words, wanted.words, 2).f1(), summaryLevelLcs(given, wanted)};
}

} // namespace headway
