#pragma once

#include "sessions/store/session_file.h"
#include "sessions/training_run.h"

namespace headway {

/// Stores the run as it starts, with the steps and scores that it resumes from.
void storeTraining(Database& database, const TrainRun& run);
void storeTrainingStep(Database& database, RunId id, const StepLosses& losses);
void storeCheckpointScores(Database& database, RunId id, const CheckpointScores& scores);
void storeTrainedFingerprint(Database& database, RunId id, const std::string& fingerprint);
/// Replaces the run's summary too.
void closeTraining(Database& database, RunId id, TrainingClosure closure,
                   const std::string& summary);

/// Of a run that failed before it started, it has only the request and the error. Throws
/// InputError if the run is no training.
TrainRun loadTraining(Database& database, RunId id);
/// The latest one that got as far as starting.
std::optional<RunId> latestTraining(Database& database);

} // namespace headway
