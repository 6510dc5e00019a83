#pragma once

#include "sessions/run_settings.h"

// Each kind of run's results as a flat list, whose names line up between two runs of the kind.

namespace headway {

using RunOutcome = std::vector<RunSetting>;

RunOutcome probeOutcome(Database& database, RunId id);
RunOutcome answerOutcome(Database& database, RunId id);
RunOutcome evaluationOutcome(Database& database, RunId id);
RunOutcome sweepOutcome(Database& database, RunId id);
RunOutcome headMapOutcome(Database& database, RunId id);
RunOutcome trainingOutcome(Database& database, RunId id);
RunOutcome baselineOutcome(Database& database, RunId id);
RunOutcome biasOutcome(Database& database, RunId id);
RunOutcome embeddingOutcome(Database& database, RunId id);
RunOutcome downstreamOutcome(Database& database, RunId id);
RunOutcome auditOutcome(Database& database, RunId id);

} // namespace headway
