#pragma once

#include "sessions/results.h"
#include "sessions/runs/command_words.h"
#include "sessions/store/session_file.h"

// The commands that ask for what a run of debiasing, or of measuring bias, asked.

namespace headway {

CommandWords trainWords(Database& database, const RunRecord& run);
CommandWords baselineWords(Database& database, const RunRecord& run);
CommandWords biasWords(Database& database, const RunRecord& run);
CommandWords embedWords(Database& database, const RunRecord& run);
CommandWords downstreamWords(Database& database, const RunRecord& run);
/// For an ablation too.
CommandWords auditWords(Database& database, const RunRecord& run);

} // namespace headway
