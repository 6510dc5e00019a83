#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Adds what the session does not yet hold of the sweep.
void storeSweep(Database& database, const SweepRun& run);
/// The probe run's latest, whether it is complete or not.
std::optional<RunId> latestSweep(Database& database, RunId probeRun);
/// Throws InputError if the session has no such sweep.
SweepRunPtr loadSweep(Database& database, RunId id);

} // namespace headway
