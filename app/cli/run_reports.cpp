#include "app/cli/run_reports.h"

#include "app/cli/bias_reports.h"
#include "app/cli/commands/audit.h"
#include "app/cli/evaluation_reports.h"
#include "sessions/store/audits.h"
#include "sessions/store/baselines.h"
#include "sessions/store/bias.h"
#include "sessions/store/downstream.h"
#include "sessions/store/embeddings.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/generations.h"
#include "sessions/store/head_maps.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/trainings.h"

namespace headway::cli {

Json recordJson(const RunRecord& run) {
    return {{"id", run.id},
            {"kind", nameOf(run.kind)},
            {"status", nameOf(run.status)},
            {"started", run.started},
            {"seconds", run.seconds},
            {"request", parseJson(run.request, "A request in the session")},
            {"seed", run.seed},
            {"model", run.model},
            {"model_fingerprint", run.modelFingerprint},
            {"data_fingerprint", run.dataFingerprint},
            {"product_version", run.productVersion},
            {"summary", run.summary},
            {"name", run.name},
            {"note", run.note}};
}

Report reportOnStored(Workbench& workbench, const RunRecord& run) {
    Database& database = workbench.database();
    switch (run.kind) {
    case RunKind::Probe:
        return reportOn(*workbench.probeRun(run.id));
    case RunKind::Generate: {
        const GenerationRun answers = loadGeneration(database, run.id);
        const std::optional<RunId> probes = answers.request.probeRun;
        return reportOn(answers, probes ? workbench.probeRun(*probes) : nullptr);
    }
    case RunKind::Evaluate:
    case RunKind::Drift:
    case RunKind::Compare:
        return reportOn(*loadEvaluation(database, run.id));
    case RunKind::Sweep:
        return reportOn(*loadSweep(database, run.id));
    case RunKind::Train:
        return reportOn(loadTraining(database, run.id));
    case RunKind::Bias: {
        const BiasRunPtr scored = loadBiasRun(database, run.id);
        return reportOn(*scored, scored->request.benchmarks.size() > 1);
    }
    case RunKind::Embed:
        return reportOn(*loadEmbedRun(database, run.id));
    case RunKind::Downstream:
        return reportOn(loadDownstream(database, run.id));
    case RunKind::Baseline:
        return reportOn(loadBaseline(database, run.id));
    case RunKind::Audit:
        return reportOn(loadAudit(database, run.id));
    case RunKind::Map:
        return reportOn(*loadHeadMap(database, run.id));
    default:
        return {{{"run", run.id}, {"summary", run.summary}}, run.summary + "\n"};
    }
}

} // namespace headway::cli
