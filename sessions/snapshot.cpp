#include "sessions/snapshot.h"

#include "sessions/store/evaluations.h"
#include "sessions/store/generations.h"
#include "sessions/store/head_maps.h"
#include "sessions/store/run_references.h"
#include "sessions/store/runs.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/views.h"
#include "sessions/transcript.h"

#include <algorithm>

namespace headway {
namespace {

/// The runs that the view names. Any of them may have been deleted with SQL.
Snapshot restored(Workbench& workbench, const ViewState& view) {
    Database& database = workbench.database();
    const auto exists = [&](std::optional<RunId> id) { return id && findRun(database, *id); };
    Snapshot snapshot{workbench.session().path(), workbench.session().readOnly(), view};
    if (exists(view.probeRun)) {
        snapshot.probes = workbench.probeRun(*view.probeRun);
    }
    if (exists(view.generationRun)) {
        snapshot.generation = loadGeneration(database, *view.generationRun);
    }
    if (exists(view.evaluationRun)) {
        snapshot.evaluation = loadEvaluation(database, *view.evaluationRun);
    }
    if (exists(view.sweepRun)) {
        snapshot.sweep = loadSweep(database, *view.sweepRun);
    }
    return snapshot;
}

void show(Snapshot& snapshot, const GenerationRun& generation) {
    ViewState& view = snapshot.view;
    view.generationRun = generation.id;
    view.prompt = generation.request.prompt;
    view.form = generation.request.form;
    view.decoding = generation.request.decoding;
    view.history = generation.request.history;
    if (view.form == PromptTemplate::Chat) {
        view.chat = generation.request.chat;
    }
    if (generation.request.probeRun) {
        view.steering = generation.lastSteering();
    } else if (!generation.lastSteering().added.empty()) {
        // The probe run on show had no part in it.
        view.steering = generation.lastSteering();
        view.steering.alpha = 0;
    }
    snapshot.generation = generation;
}

void show(Snapshot& snapshot, const SweepRunPtr& run) {
    ViewState& view = snapshot.view;
    view.sweepRun = run->id;
    view.evaluation.adopt(run->request);
    view.steering.direction = run->request.direction;
    view.steering.positions = run->request.positions;
    view.page = EvaluatePage::Sweep;
    snapshot.sweep = run;
}

void show(Snapshot& snapshot, const EvaluationRunPtr& run) {
    ViewState& view = snapshot.view;
    view.evaluationRun = run->id;
    view.evaluation.adopt(run->request);
    view.method.reset();
    view.page = EvaluatePage::Scores;
    if (run->request.setup.probeRun && !run->request.sweepRun && run->request.steering.enabled) {
        view.steering = run->request.steering;
    }
    snapshot.evaluation = run;
}

/// Sets the controls by which mapToShow finds it.
void show(Snapshot& snapshot, const HeadMapRequest& map) {
    Steering& steering = snapshot.view.steering;
    snapshot.view.map = map.kind;
    if (map.kind == HeadMapKind::Stability) {
        steering.topK = map.steering.topK;
    } else if (map.kind != HeadMapKind::Ablate) {
        steering.alpha = map.steering.alpha;
        steering.direction =
            map.kind == HeadMapKind::Steer ? map.steering.direction : steering.direction;
    }
}

/// Unless the probe run is on show already, shows it with its latest results of every kind. A run
/// of the unsteered model from the command line has no probe run, and gets the latest.
void turnTo(Snapshot& snapshot, Workbench& workbench, std::optional<RunId> probeRun) {
    const ProbeRunPtr probes =
        probeRun ? workbench.probeRun(*probeRun) : workbench.latestProbeRun();
    if (!probes || (snapshot.probes && snapshot.probes->id == probes->id)) {
        return;
    }
    snapshot = {snapshot.file, snapshot.readOnly, snapshot.view, probes};
    snapshot.view.startOn(*probes);
    startConversation(snapshot.view, *probes);
    Database& database = workbench.database();
    if (const auto id = latestSweep(database, probes->id)) {
        show(snapshot, loadSweep(database, *id));
    }
    if (const auto id = latestEvaluation(database, probes->id)) {
        show(snapshot, loadEvaluation(database, *id));
    }
    if (const auto id = latestGeneration(database, probes->id)) {
        show(snapshot, loadGeneration(database, *id));
    }
}

void showRun(Snapshot& snapshot, Workbench& workbench, const RunRecord& record) {
    Database& database = workbench.database();
    if (record.kind == RunKind::Probe) {
        turnTo(snapshot, workbench, record.id);
    } else if (record.kind == RunKind::Generate) {
        const GenerationRun run = loadGeneration(database, record.id);
        turnTo(snapshot, workbench, run.request.probeRun);
        // Another model's answers do not belong under this heatmap.
        if (snapshot.probes && record.modelFingerprint == snapshot.probes->modelFingerprint) {
            show(snapshot, run);
        }
    } else if (const auto mapped = probeRunOfMap(database, record.id)) {
        turnTo(snapshot, workbench, mapped);
        show(snapshot, loadHeadMap(database, snapshot.probes, record.id)->request);
        snapshot.view.mapRun = record.id;
    } else if (record.kind == RunKind::Sweep) {
        const SweepRunPtr run = loadSweep(database, record.id);
        turnTo(snapshot, workbench, run->request.setup.probeRun);
        show(snapshot, run);
    } else if (record.kind == RunKind::Evaluate || record.kind == RunKind::Drift ||
               record.kind == RunKind::Compare) {
        // The other kinds have views that keep their own state.
        const EvaluationRunPtr run = loadEvaluation(database, record.id);
        turnTo(snapshot, workbench, run->request.setup.probeRun);
        if (run->request.sweepRun && findRun(database, *run->request.sweepRun)) {
            show(snapshot, loadSweep(database, *run->request.sweepRun));
        }
        show(snapshot, run);
    }
}

/// Of the runs after `seen` that have something to show, the latest of each kind; oldest first.
std::vector<RunRecord> resultsAfter(Database& database, RunId seen) {
    std::vector<RunRecord> results;
    for (const RunRecord& run : listRuns(database)) {
        if (run.id > seen && run.hasResults()) {
            std::erase_if(results, [&](const RunRecord& older) { return older.kind == run.kind; });
            results.push_back(run);
        }
    }
    return results;
}

/// The window trusts its controls, and these came from a file. One that points at nothing goes back
/// to its default.
Snapshot withSoundControls(Snapshot snapshot) {
    ViewState& view = snapshot.view;
    if (std::ranges::count(choiceMetrics, view.evaluation.tuning.benefit) == 0) {
        view.evaluation.tuning = {};
    }
    if (!snapshot.probes) {
        return snapshot;
    }
    const HeadGrid& grid = snapshot.probes->result.grid;
    if (view.selected && !grid.contains(*view.selected)) {
        view.selected.reset();
    }
    if (const int top = view.steering.topCount(grid); top < 0 || top > grid.count()) {
        view.steering.topK.reset();
    }
    std::erase_if(view.steering.picked, [&](HeadId head) { return !grid.contains(head); });
    if (snapshot.generation && snapshot.generation->request.probeRun == snapshot.probes->id) {
        // Throws here, where the error can be shown, if the answer's own heads do not exist.
        describeSteering(*snapshot.generation, snapshot.probes);
    }
    return snapshot;
}

} // namespace

Snapshot takeSnapshot(Workbench& workbench) {
    const ViewState view = loadViewState(workbench.database()).value_or(ViewState());
    Snapshot snapshot = restored(workbench, view);
    // Runs that the window has not seen came from the command line, and are what the user expects.
    for (const RunRecord& run : resultsAfter(workbench.database(), view.newestSeenRun)) {
        showRun(snapshot, workbench, run);
    }
    return withSoundControls(std::move(snapshot));
}

Snapshot snapshotOfRun(Workbench& workbench, const ViewState& view, RunId id) {
    Database& database = workbench.database();
    // For a run that does not exist, the workbench words the error.
    const RunRecord record = findRun(database, id).value_or(RunRecord{.id = id});
    Snapshot snapshot = restored(workbench, view);
    showRun(snapshot, workbench, record);
    if (const auto latest = latestGeneration(database, id)) {
        show(snapshot, loadGeneration(database, *latest));
    }
    return withSoundControls(std::move(snapshot));
}

void rememberView(Workbench& workbench, const ViewState& view) {
    if (!workbench.session().readOnly()) {
        const std::vector<RunRecord> results = resultsAfter(workbench.database(), 0);
        ViewState seen = view;
        seen.newestSeenRun = results.empty() ? 0 : results.back().id;
        storeViewState(workbench.database(), seen);
        // The view may still show a run that has been deleted meanwhile.
        forgetLostRuns(workbench.database());
    }
}

} // namespace headway
