#pragma once

#include "app/cli/command.h"

namespace headway {
struct BaselineRun;
struct DownstreamRun;
struct EmbedRun;
struct HeadMapRun;
struct TrainRun;
} // namespace headway

namespace headway::cli {

// Each is in the file of its command.
Report reportOn(const TrainRun& run);
Report reportOn(const BaselineRun& run);
Report reportOn(const DownstreamRun& run);
Report reportOn(const EmbedRun& run);
Report reportOn(const HeadMapRun& map);

/// The run's row of the `runs` table.
Json recordJson(const RunRecord& run);
/// What the command that made the finished run printed.
Report reportOnStored(Workbench& workbench, const RunRecord& run);

} // namespace headway::cli
