#pragma once

#include "sessions/results.h"
#include "sessions/runs/command_words.h"
#include "sessions/store/session_file.h"

// The commands that ask for what a run of probing, steering or evaluating asked.

namespace headway {

/// What --heads takes. K must be spelled out.
std::string headsText(const Steering& steering);
/// What --concept takes, for each added concept that is on.
std::vector<std::string> conceptTexts(const Steering& steering);
/// --probe-run and the flags that steer.
void addSteering(CommandWords& words, std::optional<RunId> probeRun, const Steering& steering);

CommandWords probeWords(Database& database, const RunRecord& run);
CommandWords generateWords(Database& database, const RunRecord& run);
/// For the kinds eval, drift and compare.
CommandWords evaluationWords(Database& database, const RunRecord& run);
CommandWords sweepWords(Database& database, const RunRecord& run);
CommandWords headMapWords(Database& database, const RunRecord& run);
CommandWords vectorWords(Database& database, const RunRecord& run);

} // namespace headway
