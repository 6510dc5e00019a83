#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <optional>

namespace headway {

void storeGeneration(Database& database, RunId id, const GenerationRun& run);
/// The latest one that was steered by, or made beside, the probe run.
std::optional<RunId> latestGeneration(Database& database, RunId probeRun);
/// The latest of all.
std::optional<RunId> latestGeneration(Database& database);
/// Throws InputError if the session has no answers for that run.
GenerationRun loadGeneration(Database& database, RunId id);

} // namespace headway
