#pragma once

#include "sessions/workbench.h"

namespace headway {

/// [L, H, d]: all that `steering` adds, along the directions of `run` and of its added concepts.
/// `run` may be null. Empty if there is neither it nor an added concept.
Array wholeShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Progress& progress);

} // namespace headway
