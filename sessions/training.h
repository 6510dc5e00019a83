#pragma once

#include "sessions/training_run.h"
#include "sessions/workbench.h"

namespace headway {

/// With absolute paths, so that a recorded request means the same from any working folder. The
/// first throws InputError if no folder is named.
std::string lastingFolder(const std::string& out);
PairChoice lastingPairs(PairChoice pairs);

/// Trains, or resumes the training that the request's folder holds, and records each step and
/// score as it comes. `onUpdate` hears the run so far after each; it may be empty.
TrainRun train(Workbench& workbench, const TrainRequest& request,
               const std::function<void(const TrainRun&)>& onUpdate, const Progress& progress);

} // namespace headway
