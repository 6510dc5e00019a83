#pragma once

#include "core/base/progress.h"
#include "core/debias/training_row.h"
#include "core/debias/word_list.h"

namespace headway {

inline constexpr const char* defaultPairs = "starter-pairs";

/// What a premise is pulled toward. With Dropout, each gendered sentence is its own positive.
enum class Positives { Entailment, Neutral, Contradiction, Dropout };
constexpr auto enumNames(Positives /*tag*/) {
    return std::array{"entailment", "neutral", "contradiction", "dropout"};
}

struct PairChoice {
    /// Files, folders and catalogue names. None means the starter pairs.
    std::vector<std::string> data;
    Positives positives = Positives::Entailment;
    WordChoice words;
    /// If not 0, a sample of this many rows, which depends on neither their order nor a seed.
    int limit = 0;

    bool operator==(const PairChoice&) const = default;
};

struct PairCounts {
    std::int64_t read = 0;       ///< Pairs in the files, less the undecided.
    std::int64_t undecided = 0;  ///< Skipped for having no gold label.
    std::int64_t candidates = 0; ///< With the chosen label, or none; sentences for Dropout.
    std::int64_t gendered = 0;   ///< The distinct candidates that swapping changes.
    std::int64_t unchangedHypotheses = 0; ///< Among the rows.

    bool operator==(const PairCounts&) const = default;
};

struct TrainingPairs {
    std::vector<TrainingRow> rows; ///< Distinct, and in the order of the files.
    std::string title;
    PairCounts counts;
    std::vector<std::string> notes;
    std::vector<std::string> credits;
    std::string fingerprint; ///< Of the rows, whatever their order.
};

/// Throws InputError for a file that cannot be read as pairs, and if no pair is gendered.
TrainingPairs loadTrainingPairs(const PairChoice& choice, const Progress& progress);

} // namespace headway
