#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// `data` is what the evaluation's questions were taken from.
void storeEvaluation(Database& database, const EvaluationRun& run, const Dataset& data);
/// The latest finished one that belongs to the probe run or to none; without one, of all.
std::optional<RunId> latestEvaluation(Database& database,
                                      std::optional<RunId> probeRun = std::nullopt);
/// Throws InputError if the session has no such finished run.
EvaluationRunPtr loadEvaluation(Database& database, RunId id);

void storeOverruling(Database& database, const std::string& question, const std::string& answer,
                     const Overruling& overruling);
/// Gives each answer the user's verdicts on it.
void applyOverrulings(Database& database, Evaluation& evaluation);

} // namespace headway
