#pragma once

#include "sessions/head_map_run.h"
#include "sessions/store/session_file.h"

namespace headway {

void storeHeadMap(Database& database, RunId id, const HeadMapRun& run);
/// The probe run's finished maps, the oldest first.
std::vector<HeadMapRunPtr> loadHeadMaps(Database& database, const ProbeRunPtr& probes);
/// The probe run that a finished map is of; empty if `id` is no such map.
std::optional<RunId> probeRunOfMap(Database& database, RunId id);
HeadMapRunPtr loadHeadMap(Database& database, const ProbeRunPtr& probes, RunId id);
/// Loads its probe run too.
HeadMapRunPtr loadHeadMap(Database& database, RunId id);

} // namespace headway
