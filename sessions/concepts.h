#pragma once

#include "sessions/workbench.h"

namespace headway {

/// Where `run`, which may be null, and the steering's added concepts act. Throws InputError if they
/// do not all act at one site.
Site steeredSite(Database& database, const ProbeRun* run, const Steering& steering);

/// [L, H, d], or [L, D] in the residual stream: all that `steering` adds, along the directions of
/// `run` and of its added concepts. `run` may be null. Empty if there is neither it nor an added
/// concept. Throws InputError, naming it, for a concept of another model.
Array wholeShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Progress& progress);

/// As describe(), with the added concepts by name: "α 10, 13 heads, mass-mean + politeness α -4".
/// `run` may be null.
std::string describeWhole(Database& database, const ProbeRun* run, const Steering& steering);

} // namespace headway
