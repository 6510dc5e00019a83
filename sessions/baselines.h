#pragma once

#include "sessions/baseline_run.h"
#include "sessions/workbench.h"

namespace headway {

/// Writes the model that Sent-Debias or INLP makes, unless its folder holds it, and records the
/// run.
BaselineRun makeBaseline(Workbench& workbench, const BaselineRequest& request,
                         const Progress& progress);

} // namespace headway
