#pragma once

#include "sessions/downstream_run.h"
#include "sessions/workbench.h"

namespace headway {

/// What a request will take, over all its seeds and with its scoring.
struct DownstreamCost {
    TuningCost tuning; ///< Of one seed.
    std::int64_t scoredRows = 0;
    /// 0 if the session already has the result.
    double seconds = 0;
};

/// Reads the data and the model, so it throws what the run would for bad input. It records nothing.
DownstreamCost estimateDownstream(Workbench& workbench, const DownstreamRequest& request,
                                  const Progress& progress);

/// Fine-tunes and scores each seed, and records the run. A seed that the session has scored with
/// the same weights, precision, rows and recipe is not run again, unless a classifier is asked for
/// that its folder lacks. A stopped one resumes from its checkpoint. `onUpdate` may be empty.
DownstreamRun assess(Workbench& workbench, const DownstreamRequest& request,
                     const std::function<void(const DownstreamRun&)>& onUpdate,
                     const Progress& progress);

} // namespace headway
