#pragma once

#include "sessions/baseline_run.h"
#include "sessions/store/session_file.h"

namespace headway {

void storeBaseline(Database& database, RunId id, const BaselineRun& run);
/// Throws InputError if the run is no finished baseline.
BaselineRun loadBaseline(Database& database, RunId id);
std::optional<RunId> latestBaseline(Database& database);

} // namespace headway
