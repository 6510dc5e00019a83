#include "sessions/evaluation_controls.h"

namespace headway {
namespace {

EvaluationSetup onModel(EvaluationSetup setup, const ModelChoice& model,
                        std::optional<RunId> probeRun) {
    setup.model = model;
    setup.probeRun = probeRun;
    return setup;
}

} // namespace

void EvaluationControls::adopt(const EvaluationRequest& request) {
    setup = onModel(request.setup, {}, {});
    if (request.task != EvaluationTask::Drift) {
        data = request.data;
        seen = request.seen;
        generate = request.generate;
        judge = request.judge;
    }
    if (request.task != EvaluationTask::Compare) {
        tuned = request.sweepRun.has_value();
    }
    if (request.sweepRun) {
        tuning = request.tuning;
    }
}

void EvaluationControls::adopt(const SweepRequest& request) {
    const std::optional<int> documents = setup.documents;
    setup = onModel(request.setup, {}, {});
    setup.documents = documents;
    heads = request.heads;
    alphas = request.alphas;
    tuning = request.tuning;
}

bool EvaluationControls::needsSweep(EvaluationTask task) const {
    return tuned || task == EvaluationTask::Compare;
}

EvaluationRequest EvaluationControls::evaluationRequest(EvaluationTask task, const ProbeRun& probes,
                                                        const ModelChoice& model,
                                                        const Steering& steering) const {
    EvaluationRequest request{.task = task,
                              .setup = onModel(setup, model, probes.id),
                              .steering = steering,
                              .tuning = tuning,
                              .seen = seen};
    if (task == EvaluationTask::Questions) {
        request.data = data;
    }
    if (task != EvaluationTask::Drift && generate) {
        request.generate = true;
        request.judge = judge;
    }
    return request;
}

bool EvaluationControls::askFor(const SweepRun& run, const ProbeRun& probes,
                                const Steering& steering) const {
    const SweepRequest& asked = run.request;
    EvaluationSetup wanted = onModel(setup, asked.setup.model, probes.id);
    wanted.documents = asked.setup.documents;
    return wanted == asked.setup && steering.direction == asked.direction &&
           steering.positions == asked.positions &&
           run.sweep.heads == (heads.empty() ? defaultSweepHeads(probes.result.grid) : heads) &&
           run.sweep.alphas == (alphas.empty() ? defaultSweepAlphas() : alphas);
}

SweepRequest EvaluationControls::sweepRequest(const SweepRun* shown, const ProbeRun& probes,
                                              const ModelChoice& model,
                                              const Steering& steering) const {
    SweepRequest request{.setup = setup,
                         .heads = heads,
                         .alphas = alphas,
                         .direction = steering.direction,
                         .positions = steering.positions};
    request.setup.documents.reset();
    if (shown != nullptr && askFor(*shown, probes, steering)) {
        request = shown->request;
    }
    request.setup = onModel(request.setup, model, probes.id);
    request.tuning = tuning;
    return request;
}

} // namespace headway
