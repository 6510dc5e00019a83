#pragma once

#include <string>

namespace headway {

/// A sentence, its positive, and both with their gender words swapped.
struct TrainingRow {
    std::string premise;
    std::string hypothesis;
    std::string swappedPremise;
    std::string swappedHypothesis;

    auto operator<=>(const TrainingRow&) const = default;
};

} // namespace headway
