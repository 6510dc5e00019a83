#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/workbench.h"

#include <functional>

namespace headway {

/// Measures the grid and records the run, point by point, so a sweep that is stopped or killed
/// keeps what it has. Asking again resumes it. `onPoints` hears the run each time it has grown, and
/// first with no points; it is called on the job's thread.
SweepRunPtr sweep(Workbench& workbench, const SweepRequest& request, const Progress& progress,
                  const std::function<void(const SweepRunPtr&)>& onPoints = {});

/// The steering controls at one of the sweep's points.
Steering steeringAt(const SweepRun& run, const SweepPoint& point);

} // namespace headway
