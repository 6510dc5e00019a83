#pragma once

#include "core/base/json.h"
#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <map>

// Whether runs of different sessions are the same work.

namespace headway {

/// The places in a request that hold the id of a run that it rests on: a probe run, a sweep or a
/// vector.
std::vector<Json::json_pointer> placesOfRuns(const Json& request);

/// Throws InputError if the session has lost the run.
RunRecord requireRun(Database& database, RunId id);

/// By the names of settingsOf.
using RunIdentity = std::map<std::string, std::string>;

/// The run's fingerprints and settings, with those of the runs that it rests on in place of their
/// ids. It leaves out the thread count, and the places of what has a fingerprint.
RunIdentity identityOf(Database& database, const RunRecord& run);

/// As in `seed is "1" instead of "0"`; empty if there is none.
std::string firstDifference(const RunIdentity& one, const RunIdentity& expected);

} // namespace headway
