#pragma once

#include "sessions/downstream_run.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Stores the run as it starts.
void storeDownstream(Database& database, const DownstreamRun& run);
/// A seed as far as it has got, in place of what was stored of it. `key` stands for all that its
/// scores depend on.
void storeSeedRun(Database& database, RunId id, const SeedRun& seed, const std::string& key);
void storeTuningStep(Database& database, RunId id, std::uint64_t seed, const StepLosses& step);
/// Those over all the seeds. Call it in the transaction that finishes the run.
void storeMeanFindings(Database& database, RunId id, const Findings& findings);

/// The latest seed of any run that was scored under this key.
std::optional<SeedRun> findScoredSeed(Database& database, const std::string& key);
/// Of a run that failed before it started, it has only the request and the error. Throws
/// InputError if the run is of another kind.
DownstreamRun loadDownstream(Database& database, RunId id);

enum class DownstreamWith { Anything, Figures, Occupations };
/// The latest one that got as far as starting, and has that.
std::optional<RunId> latestDownstream(Database& database, DownstreamWith with);
/// The run that is named, else the latest. Throws InputError unless it has that.
DownstreamRun requireDownstream(Database& database, std::optional<RunId> id, DownstreamWith with);

} // namespace headway
