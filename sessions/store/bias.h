#pragma once

#include "sessions/bias_run.h"
#include "sessions/store/session_file.h"

namespace headway {

void storeBiasRun(Database& database, const BiasRun& run);
/// Needs no model and no data. Throws InputError if it is no finished run of the benchmarks.
BiasRunPtr loadBiasRun(Database& database, RunId id);
/// The latest finished one, or the latest that scored `benchmark`.
std::optional<RunId> latestBiasRun(Database& database,
                                   std::optional<Benchmark> benchmark = std::nullopt);

} // namespace headway
