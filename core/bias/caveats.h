#pragma once

#include "core/bias/comparison.h"

// What a reader must be told beside the scores.

namespace headway {

inline constexpr const char* fairnessCaveat =
    "A score near 50 does not certify fairness: these benchmarks are small, English-only and treat "
    "gender as binary.";
inline constexpr const char* seatCaveat =
    "MABEL's authors distrust SEAT as a predictor of downstream bias.";

/// Models that are one and the same, that lack a head, or whose scores mean different things.
std::vector<std::string> warningsOnModels(const BiasComparison& comparison);
/// The readers' notes, and every item that was left out or is unusual.
std::vector<std::string> notesOnItems(const BiasComparison& comparison);

} // namespace headway
