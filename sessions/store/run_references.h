#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <map>
#include <set>

// Requests, presets and views name runs inside their JSON, where SQLite's foreign keys cannot see.

namespace headway {

/// For each run, those that its result rests on. A concept that was switched off is not among them.
std::map<RunId, std::set<RunId>> groundsOfRuns(Database& database);

/// Takes these runs out of the concepts of every request, change of steering and preset.
void forgetConcepts(Database& database, const std::set<RunId>& runs);

/// Takes the runs that the session no longer has out of every view's state.
void forgetLostRuns(Database& database);

} // namespace headway
