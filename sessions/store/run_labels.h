#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <set>

namespace headway {

/// For an id that the user gave. Throws InputError if the session has no such run.
RunRecord requireListedRun(Database& database, RunId id);

/// A name is one line, so its white space is evened out. An empty text removes the name or note.
void nameRun(Database& database, RunId id, const std::string& name);
void annotateRun(Database& database, RunId id, const std::string& note);

/// The trainings and scorings that an audit or an ablation started.
std::set<RunId> partsOfAudits(Database& database);

} // namespace headway
