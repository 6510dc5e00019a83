#pragma once

#include "core/probe/scatter.h"
#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <optional>

namespace headway {

void storeProbeRun(Database& database, RunId id, const ProbeRun& run,
                   const Activations& projections);
std::optional<RunId> latestProbeRun(Database& database);
/// Without loading the run. Site::Heads if it is no probe run.
Site probedSite(Database& database, RunId id);
/// Throws InputError if the session has no such finished probe run.
ProbeRun loadProbeRun(Database& database, RunId id);
Scatter loadScatter(Database& database, const ProbeRun& run, HeadId head, ScatterAxes axes);

void storeDirections(Database& database, const ProbeRun& run, DirectionKind kind,
                     std::uint64_t seed, const Directions& directions);
std::optional<Directions> loadDirections(Database& database, const ProbeRun& run,
                                         DirectionKind kind, std::uint64_t seed);

} // namespace headway
