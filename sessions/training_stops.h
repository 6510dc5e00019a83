#pragma once

#include "sessions/store/session_file.h"
#include "sessions/training_run.h"

// What becomes of a training that stopped short.

namespace headway {

/// Not if it was given up, if a later run took it over, or if it would fail at the same step again.
bool canResume(const TrainRun& run);

/// For a run that is stopping now. It stays given up if it was so meanwhile.
std::string stoppedSummary(Database& database, const TrainRun& run);
/// Leaves a finished run as it is.
void giveUpTraining(Database& database, RunId id);
/// Does nothing unless `earlier` can be resumed.
void markContinued(Database& database, const TrainRun& earlier, RunId later);

} // namespace headway
