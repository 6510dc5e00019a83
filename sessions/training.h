#pragma once

#include "sessions/training_run.h"
#include "sessions/workbench.h"

namespace headway {

/// Trains, or resumes the training that the request's folder holds, and records each step and
/// score as it comes. `onUpdate` hears the run so far after each; it may be empty.
TrainRun train(Workbench& workbench, const TrainRequest& request,
               const std::function<void(const TrainRun&)>& onUpdate, const Progress& progress);

} // namespace headway
