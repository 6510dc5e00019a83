#pragma once

#include "sessions/head_map_run.h"
#include "sessions/workbench.h"

namespace headway {

/// Measures the map and records the run, whether it finishes, fails or is cancelled.
HeadMapRunPtr mapHeads(Workbench& workbench, const HeadMapRequest& request,
                       const Progress& progress);

} // namespace headway
