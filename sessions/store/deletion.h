#pragma once

#include "sessions/store/presets.h"

namespace headway {

/// All that goes if some runs are deleted.
struct RunDeletion {
    std::vector<RunRecord> asked;
    /// They rest on those, directly or through each other.
    std::vector<RunRecord> dependents;
    std::vector<SteeringPreset> presets;

    /// Of `asked` and `dependents`.
    std::vector<RunId> ids() const;
    /// The dependents and the presets, in sentences; empty if there are none.
    std::string consequences() const;
};

/// Throws InputError if the session lacks one of the runs, or one that would go is running.
RunDeletion planDeletion(Database& database, const std::vector<RunId>& ids);

/// Deletes the runs, their presets, every mention of them, and the data and caches that no other
/// run can use: all of that or nothing. Returns the bytes by which the session shrank. Files that
/// the runs wrote stay. Throws InputError as planDeletion does, and if a dependent is left out.
std::int64_t deleteRuns(Database& database, const std::vector<RunId>& ids);

} // namespace headway
