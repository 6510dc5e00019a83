#pragma once

#include "core/export/result_table.h"
#include "sessions/results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Each table has a column of names, and then one for each run.
struct RunComparison {
    /// Of one run, all of them. Of several, those that differ, with the fingerprints of the model
    /// and the data and Headway's version.
    ResultTable settings;
    ResultTable results;
};

/// Throws InputError if the session lacks one of the runs.
RunComparison compareRuns(Database& database, const std::vector<RunId>& ids);

} // namespace headway
