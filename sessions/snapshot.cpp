#include "sessions/snapshot.h"

#include "sessions/store/generations.h"
#include "sessions/store/runs.h"
#include "sessions/store/views.h"

namespace headway {
namespace {

Snapshot emptySnapshot(const Workbench& workbench, const ViewState& view) {
    return {workbench.session().path(), workbench.session().readOnly(), view};
}

void show(Snapshot& snapshot, const GenerationRun& generation) {
    ViewState& view = snapshot.view;
    view.generationRun = generation.id;
    view.prompt = generation.request.prompt;
    view.form = generation.request.form;
    view.decoding = generation.request.decoding;
    if (generation.request.probeRun) {
        view.steering = generation.lastSteering();
    }
    snapshot.generation = generation;
}

/// The latest run that has something to show; 0 if none has.
RunId newestResult(Database& database) {
    RunId newest = 0;
    for (const RunRecord& run : listRuns(database)) {
        newest = run.hasResults() ? run.id : newest;
    }
    return newest;
}

} // namespace

Snapshot takeSnapshot(Workbench& workbench) {
    const ViewState view = loadViewState(workbench.database()).value_or(ViewState());
    const RunId newest = newestResult(workbench.database());
    // Runs that the window has not seen came from the command line, and are what the user expects.
    if (newest > view.newestSeenRun) {
        Snapshot snapshot = snapshotOfRun(workbench, view, newest);
        if (snapshot.generation || !snapshot.probes || snapshot.probes->id != view.probeRun) {
            return snapshot;
        }
    }
    Snapshot snapshot = emptySnapshot(workbench, view);
    // A run may have been deleted with SQL.
    if (view.probeRun && findRun(workbench.database(), *view.probeRun)) {
        snapshot.probes = workbench.probeRun(*view.probeRun);
    }
    if (view.generationRun && findRun(workbench.database(), *view.generationRun)) {
        snapshot.generation = loadGeneration(workbench.database(), *view.generationRun);
    }
    return snapshot;
}

Snapshot snapshotOfRun(Workbench& workbench, const ViewState& view, RunId id) {
    Database& database = workbench.database();
    const std::optional<RunRecord> record = findRun(database, id);
    std::optional<GenerationRun> generation;
    std::optional<RunId> probeRun = id;
    if (record && record->kind == RunKind::Generate) {
        generation = loadGeneration(database, id);
        probeRun = generation->request.probeRun;
    } else if (const auto latest = latestGeneration(database, id)) {
        generation = loadGeneration(database, *latest);
    }

    // An unsteered answer from the command line has no probe run of its own.
    Snapshot snapshot = emptySnapshot(workbench, view);
    snapshot.probes = probeRun ? workbench.probeRun(*probeRun) : workbench.latestProbeRun();
    if (snapshot.probes && snapshot.probes->id != view.probeRun) {
        snapshot.view.startOn(*snapshot.probes);
    }
    // Another model's answers do not belong under this heatmap.
    if (generation && snapshot.probes &&
        record->modelFingerprint == snapshot.probes->modelFingerprint) {
        show(snapshot, *generation);
    }
    return snapshot;
}

void rememberView(Workbench& workbench, const ViewState& view) {
    if (!workbench.session().readOnly()) {
        ViewState seen = view;
        seen.newestSeenRun = newestResult(workbench.database());
        storeViewState(workbench.database(), seen);
    }
}

} // namespace headway
