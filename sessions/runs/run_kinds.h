#pragma once

#include "sessions/relocation.h"
#include "sessions/runs/outcomes.h"

// What can be done with a stored run of any kind. One table in run_kinds.cpp has a row for each.

namespace headway {

bool canRepeat(RunKind kind);

/// Runs the stored request again, and returns the new run. Like any job it reuses what the session
/// and the output folder hold, so repeating a stopped run resumes it. Throws InputError for a run
/// that is still running, or of a kind that cannot be repeated.
RunId repeatRun(Workbench& workbench, RunId id, const Relocation& relocation,
                const Progress& progress);

/// A line for a POSIX shell that asks for the same in the same session. Where no flags can give
/// the run's settings, it is `headway rerun ID`.
std::string commandLineOf(const SessionFile& session, const RunRecord& run);

/// Its summary, and its figures if it has results.
RunOutcome outcomeOf(Database& database, const RunRecord& run);

} // namespace headway
