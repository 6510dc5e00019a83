#pragma once

#include "core/data/dataset.h"

#include <array>
#include <cstdint>
#include <optional>

namespace headway {

/// Lengths are in characters: of the answer where there is one, and else of the text.
struct ClassStatistics {
    std::int64_t rows = 0;
    double meanLength = 0;
    double medianLength = 0;
    std::int64_t shortest = 0;
    std::int64_t longest = 0;
};

/// What could let a probe score well without the concept.
struct DataStatistics {
    std::array<ClassStatistics, 2> classes; ///< By label.
    std::int64_t duplicates = 0;            ///< Rows whose text an earlier row has.
    std::int64_t conflicts = 0;             ///< Texts that have both labels.
    /// The chance that a positive is longer than a negative, with a tie counting half. Empty unless
    /// both classes have rows.
    std::optional<double> lengthAuc;
    std::vector<std::string> warnings;
};

DataStatistics statisticsOf(const Dataset& data);

/// Duplicates, conflicts and what length tells, in two sentences.
std::string describe(const DataStatistics& statistics);

} // namespace headway
