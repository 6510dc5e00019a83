#pragma once

#include "core/base/files.h"
#include "core/debias/swapper.h"
#include "core/debias/training_pairs.h"

namespace headway {

/// A sentence, and how it was swapped.
struct ShownSentence {
    std::string original;
    SwappedText swapped;
};

struct ShownPair {
    ShownSentence premise;
    ShownSentence hypothesis;
};

/// The first `count` rows, with each replacement's place.
std::vector<ShownPair> previewOf(const TrainingPairs& pairs, const WordChoice& words,
                                 std::size_t count);

/// The counts, as sentences.
std::string describe(const TrainingPairs& pairs, Positives positives);

/// Writes the MABEL authors' five columns. `both` is 1 where swapping changes both sentences.
void savePairs(const std::vector<TrainingRow>& rows, const Path& file);

} // namespace headway
