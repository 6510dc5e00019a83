#pragma once

#include "core/eval/summary.h"
#include "sessions/evaluation_requests.h"

#include <memory>

namespace headway {

struct EvaluationRun {
    RunId id = 0;
    /// With the model's commit, absolute paths, the methods and the thread count filled in.
    EvaluationRequest request;
    /// With the user's overrulings applied.
    Evaluation evaluation;
    Summary summary;

    /// Copies into the evaluation what its tables quote of the request.
    void quoteRequest() {
        evaluation.model = request.setup.model.name;
        evaluation.primer = request.setup.primer;
        evaluation.instruction = request.setup.instruction;
        evaluation.judge = request.judge;
        evaluation.seed = request.setup.seed;
    }
};
using EvaluationRunPtr = std::shared_ptr<const EvaluationRun>;

struct SweepRun {
    RunId id = 0;
    /// Filled in likewise, so that asking it again resumes the sweep.
    SweepRequest request;
    Sweep sweep;
};
using SweepRunPtr = std::shared_ptr<const SweepRun>;

} // namespace headway
