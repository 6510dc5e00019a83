#pragma once

#include "core/steer/ladder.h"
#include "sessions/workbench.h"

namespace headway {

inline constexpr std::size_t mostRungs = 8;

/// The request's steered answer at each of `alphas`, which replace its own α. Nothing is recorded.
/// Throws InputError without a probe run, or for more than mostRungs.
std::vector<Answer> generateLadder(Workbench& workbench, const GenerateRequest& request,
                                   const std::vector<double>& alphas, const Progress& progress,
                                   const OnLadder& onAnswers = {});

} // namespace headway
