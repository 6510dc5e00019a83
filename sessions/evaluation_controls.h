#pragma once

#include "sessions/evaluation_results.h"
#include "sessions/results.h"

namespace headway {

/// What the Evaluate view's controls are set to. The fields mean what the requests' do.
struct EvaluationControls {
    std::vector<std::string> data;
    /// Its model and probe run are not set here. Its number of documents is not for sweeps.
    EvaluationSetup setup;
    SeenQuestions seen = SeenQuestions::Refuse;
    bool generate = false;
    std::string judge;
    /// Whether each fold takes its own choice from the sweep in place of the sliders' steering.
    bool tuned = false;

    std::vector<int> heads;
    std::vector<double> alphas;
    Tuning tuning;

    bool operator==(const EvaluationControls&) const = default;

    /// These two set the controls as a run had them.
    void adopt(const EvaluationRequest& request);
    void adopt(const SweepRequest& request);

    /// Whether the task needs a complete sweep, which the request does not yet name.
    bool needsSweep(EvaluationTask task) const;
    EvaluationRequest evaluationRequest(EvaluationTask task, const ProbeRun& probes,
                                        const ModelChoice& model, const Steering& steering) const;
    /// Whether the controls ask for that very sweep.
    bool askFor(const SweepRun& run, const ProbeRun& probes, const Steering& steering) const;
    /// If they ask for `shown`, which may be null, this is its own request, and so resumes it.
    SweepRequest sweepRequest(const SweepRun* shown, const ProbeRun& probes,
                              const ModelChoice& model, const Steering& steering) const;
};

} // namespace headway
