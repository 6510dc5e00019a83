#include "sessions/head_mapping.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/language_model.h"
#include "core/probe/stability.h"
#include "core/steer/head_effects.h"
#include "sessions/probing.h"
#include "sessions/recording.h"
#include "sessions/store/head_maps.h"

namespace headway {
namespace {

constexpr int usualSplits = 20;
constexpr int usualGroups = 32;

void requireMeasurable(const HeadMapRequest& request, const ProbeRun& probes) {
    if (request.kind == HeadMapKind::Accuracy) {
        throw InputError("Accuracy is the probe run's own map.",
                         "Choose stability, steer, random or ablate.");
    }
    if (request.samples.value_or(1) < 1) {
        throw InputError("A map needs at least one sample.", "Give a number from 1.");
    }
    if (request.kind != HeadMapKind::Stability) {
        requireSteerable(probes);
    } else if (const int top = request.steering.topCount(probes.result.grid);
               top < 1 || top > probes.result.grid.count()) {
        throw InputError(concat("Stability cannot be measured for the top ", top, "."),
                         concat("Choose K from 1 to ", probes.result.grid.count(), "."));
    }
    if (request.kind == HeadMapKind::Ablate && probes.result.site == Site::Residual) {
        throw InputError("Ablating the residual stream would leave nothing of the text.",
                         "Steer it instead, or probe the heads.");
    }
}

void measureStability(Workbench& workbench, HeadMapRun& run, const Progress& progress) {
    const HeadMapRequest& request = run.request;
    const ProbeRun& probes = *run.probes;
    const HeadGrid& grid = probes.result.grid;
    const int top = request.steering.topCount(grid);
    run.samples = request.samples.value_or(usualSplits);
    run.baseline = static_cast<double>(top) / grid.count();
    run.cells = topShares(probedActivations(workbench, probes, request.model, progress), grid,
                          probes.data, probes.split, top, run.samples, request.seed, progress);
}

void measureCausally(Workbench& workbench, HeadMapRun& run, const Progress& progress) {
    const HeadMapRequest& request = run.request;
    const ProbeRun& probes = *run.probes;
    std::vector<HeadChange> changes;
    // First, since σ may need the model in the precision of the probe run.
    if (request.kind != HeadMapKind::Ablate) {
        changes =
            singleShifts(probes.result.grid,
                         steeringDirections(workbench, probes, request.model,
                                            request.steering.direction, request.seed, progress),
                         request.steering.alpha);
    }
    const auto model = probedModel(workbench, probes, request.model, progress);
    const ExampleFramer framer(*model, probes.request.form, probes.request.chat);
    const auto sampleOf = [&](Split part) {
        return scoredTexts(framer, probes.data,
                           sampleRowPairs(probes.data, probes.split, part,
                                          request.samples.value_or(usualGroups), request.seed));
    };
    if (request.kind == HeadMapKind::Ablate) {
        changes = meanAblations(model->decoder, sampleOf(Split::Train), progress);
    }
    const ScoredTexts test = sampleOf(Split::Test);
    HeadEffects effects =
        measureEffects(model->decoder, test, probes.result.site, changes, request.seed, progress);
    run.samples = test.groupCount();
    run.baseline = effects.baseline;
    run.cells = std::move(effects.effects);
}

} // namespace

HeadMapRunPtr mapHeads(Workbench& workbench, const HeadMapRequest& request,
                       const Progress& progress) {
    HeadMapRun run{.request = request, .probes = workbench.probeRun(request.probeRun)};
    requireMeasurable(request, *run.probes);
    run.request.steering = steeringOfMap(request.kind, request.steering, run.probes->result.grid);
    run.request.model.compute.threads = useThreads(request.model.compute.threads);

    RunRecorder recorder(workbench.session(), RunKind::Map);
    RunRecord& record = recorder.record();
    noteRequest(record, run.request);
    record.modelFingerprint = run.probes->modelFingerprint;
    record.dataFingerprint = run.probes->data.fingerprint();
    recorder.announce();
    runRecorded(recorder, [&] {
        (run.isCausal() ? measureCausally : measureStability)(workbench, run, progress);
        run.id =
            recorder.finish(RunStatus::Finished, run.title() + ". " + run.verdict(),
                            [&](Database& database, RunId id) { storeHeadMap(database, id, run); });
    });
    return std::make_shared<HeadMapRun>(std::move(run));
}

} // namespace headway
