#pragma once

#include "sessions/audit_run.h"
#include "sessions/bias_run.h"
#include "sessions/evaluation_results.h"
#include "sessions/workbench.h"

#include <variant>

namespace headway {

struct MergeRequest {
    /// The shards' sessions, or folders of them.
    std::vector<Path> sources;
    /// Created if it is missing. What it holds stays.
    Path session;
    /// Where the model is now, if it has moved.
    std::string model{};
    /// 0 for as many as the first shard had.
    int threads = 0;
};

struct MergedJob {
    std::variant<ProbeRunPtr, SweepRunPtr, EvaluationRunPtr, BiasRunPtr, AuditRunPtr> run;
    int shards = 0;
    /// How many measurements no shard had made, so that the merge had to.
    std::int64_t measuredAgain = 0;
};

/// Records the run that the whole job would have given, and leaves the workbench in that session.
/// It needs the model and the data. Throws InputError, before the session is touched, if the shards
/// are not exactly those of one job, or if its inputs have changed since.
MergedJob mergeShards(Workbench& workbench, const MergeRequest& request, const Progress& progress);

} // namespace headway
