#pragma once

#include "sessions/workbench.h"

namespace headway {

/// [L, H, d]: all that `steering` adds, along the directions of `run` and of its added concepts.
/// `run` may be null. Empty if there is neither it nor an added concept. Throws InputError, naming
/// it, for a concept of another model.
Array wholeShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Progress& progress);

/// As describe(), with the added concepts by name: "α 10, 13 heads, mass-mean + politeness α -4".
/// `run` may be null.
std::string describeWhole(Database& database, const ProbeRun* run, const Steering& steering);

} // namespace headway
