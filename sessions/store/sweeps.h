#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Adds what the session does not yet hold of the sweep.
void storeSweep(Database& database, const SweepRun& run);
/// The probe run's latest, of that status or of any.
std::optional<RunId> latestSweep(Database& database, RunId probeRun,
                                 std::optional<RunStatus> status = std::nullopt);
/// Throws InputError if the session has no such sweep.
SweepRunPtr loadSweep(Database& database, RunId id);

} // namespace headway
