#pragma once

#include "core/bias/comparison.h"
#include "core/bias/limits.h"

// What a reader must be told beside the scores.

namespace headway {

inline constexpr const char* seatCaveat =
    "MABEL's authors distrust SEAT as a predictor of downstream bias.";

/// Models that are one and the same, that lack a head, or whose scores mean different things.
std::vector<std::string> warningsOnModels(const BiasComparison& comparison);
/// The readers' notes, and every item that was left out or is unusual.
std::vector<std::string> notesOnItems(const BiasComparison& comparison);

} // namespace headway
