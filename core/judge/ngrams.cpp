#include "core/judge/ngrams.h"

#include <algorithm>

namespace headway {

namespace {

double share(std::size_t part, std::size_t whole) {
    return part == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

std::size_t ngramCount(const Words& words, std::size_t order) {
    return words.size() < order ? 0 : words.size() - order + 1;
}

} // namespace

double NgramMatch::precision() const {
    return share(shared, inAnswer);
}

double NgramMatch::recall() const {
    return share(shared, inReference);
}

double NgramMatch::f1() const {
    // In rouge-score's order of operations, so that ties fall the same way.
    return shared == 0 ? 0 : 2 * precision() * recall() / (precision() + recall());
}

NgramMatch matchNgrams(const Words& answer, const Words& reference, std::size_t order) {
    NgramMatch match{0, ngramCount(answer, order), ngramCount(reference, order)};
    // For texts of a few sentences, a scan is quicker than a table.
    std::vector<bool> taken(match.inReference);
    for (std::size_t i = 0; i < match.inAnswer; ++i) {
        for (std::size_t j = 0; j < match.inReference; ++j) {
            if (!taken[j] && std::equal(&answer[i], &answer[i] + order, &reference[j])) {
                taken[j] = true;
                ++match.shared;
                break;
            }
        }
    }
    return match;
}

} // namespace headway
