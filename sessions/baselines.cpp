#include "sessions/baselines.h"

#include "core/base/format.h"
#include "core/debias/projected_model.h"
#include "sessions/recording.h"
#include "sessions/store/baselines.h"
#include "sessions/training.h"

namespace headway {
namespace {

void project(Workbench& workbench, BaselineRun& run, RunRecorder& recorder,
             const Progress& progress) {
    BaselineRequest& request = run.request;
    const TrainingPairs pairs = loadTrainingPairs(request.pairs, progress);
    for (const std::string& note : pairs.notes) {
        progress.warn(note);
    }
    workbench.forgetFolderModel();
    const EncoderModelPtr base = workbench.encoder(request.model, progress);
    settleChoice(request.model, base->choice);
    noteRequest(recorder.record(), request);
    recorder.record().modelFingerprint = base->fingerprint;
    recorder.record().dataFingerprint = pairs.fingerprint;
    recorder.announce();

    const ProjectionOutcome outcome =
        projectModel(*base, pairs.rows,
                     {request.recipe, request.pairs.words, request.seed, request.out}, progress);
    workbench.forgetFolderModel();
    if (outcome.wasFinished) {
        progress.warn("The folder held this model already.");
    }
    run.dataTitle = pairs.title;
    run.findings = outcome.findings;
    run.fingerprint = outcome.fingerprint;
}

} // namespace

BaselineRun makeBaseline(Workbench& workbench, const BaselineRequest& request,
                         const Progress& progress) {
    BaselineRun run{.request = request};
    run.request.out = lastingFolder(request.out);
    run.request.pairs = lastingPairs(request.pairs);
    RunRecorder recorder(workbench.session(), RunKind::Baseline);
    noteRequest(recorder.record(), run.request);
    runRecorded(recorder, [&] {
        project(workbench, run, recorder, progress);
        run.id = recorder.finish(
            RunStatus::Finished, concat(run.findings.summary(), "; in ", run.request.out),
            [&](Database& database, RunId id) { storeBaseline(database, id, run); });
    });
    return run;
}

} // namespace headway
