#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

// Whether anybody still works on a run that the file lists as running.

namespace headway {

/// A process on another machine cannot be asked, and is presumed to be at work.
bool isAbandoned(const Database& database, const RunRecord& run, const std::string& host,
                 int process);

/// Whether a process of this machine is at work on it. One that was killed on another machine reads
/// as running for good, and must not keep its run from being repeated or deleted.
bool runsHere(Database& database, const RunRecord& run);

/// Remembers, for this process, that a run has ended though the file could not be told, as on a
/// full disk; or that the file is up to date again.
void noteUnrecordedEnd(const Database& database, RunId id, bool unrecorded);

} // namespace headway
