#include "sessions/figures/request.h"

#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/steer/site_steering.h"
#include "sessions/embedding.h"
#include "sessions/snapshot.h"
#include "sessions/store/audits.h"
#include "sessions/store/downstream.h"
#include "sessions/store/head_maps.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "sessions/store/sweeps.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

ProbeRunPtr probesOf(Workbench& workbench, std::optional<RunId> id) {
    return id ? workbench.probeRun(*id) : workbench.requireProbeRun();
}

/// How the window steers along that run, or would if it turned to it.
Steering steeringOf(Workbench& workbench, const ProbeRun& run) {
    ViewState view = takeSnapshot(workbench).view;
    if (view.probeRun == run.id) {
        return view.steering;
    }
    const auto added = std::ranges::find(view.steering.added, run.id, &AddedConcept::run);
    if (added != view.steering.added.end()) {
        return {.enabled = view.steering.enabled && added->enabled, .topK = added->topK};
    }
    view.startOn(run);
    return view.steering;
}

FigureContent loadHeatmap(Workbench& workbench, const FigureRequest& request) {
    const std::optional<RunId> mapped =
        probeRunOfMap(workbench.database(), request.run.value_or(0));
    const ProbeRunPtr run = probesOf(workbench, mapped ? mapped : request.run);
    Steering steering;
    if (request.heads) {
        chooseAt(run->result.site, steering, *request.heads);
    } else {
        steering = steeringOf(workbench, *run);
    }
    if (mapped) {
        return headMapFigure(loadHeadMap(workbench.database(), run, *request.run), steering,
                             request.sorted);
    }
    return heatmapFigure(run, steering, request.sorted);
}

FigureContent loadExamples(Workbench& workbench, const FigureRequest& request) {
    const ProbeRunPtr run = probesOf(workbench, request.run);
    const HeadId head = request.head.value_or(run->result.best());
    return scatterFigure(run, loadScatter(workbench.database(), *run, head, request.axes),
                         request.colour);
}

SweepRunPtr sweepOf(Workbench& workbench, std::optional<RunId> named) {
    Database& database = workbench.database();
    const std::optional<RunRecord> record = named ? findRun(database, *named) : std::nullopt;
    if (named && (!record || record->kind != RunKind::Probe)) {
        return loadSweep(database, *named);
    }
    const std::optional<RunId> id = latestSweep(database, probesOf(workbench, named)->id);
    if (!id) {
        throw InputError(concat(named ? concat("Run ", *named) : "The session's latest probe run",
                                " has no sweep to draw."),
                         "Run `headway sweep` on the session, or press Sweep in the window.");
    }
    return loadSweep(database, *id);
}

FigureContent loadSweepFigure(Workbench& workbench, const FigureRequest& request) {
    const SweepRunPtr run = sweepOf(workbench, request.run);
    const ViewState view = takeSnapshot(workbench).view;
    const Tuning shown = view.sweepRun == run->id ? view.evaluation.tuning : run->request.tuning;
    const Tuning tuning{request.benefit.value_or(shown.benefit),
                        request.klBudget.value_or(shown.klBudget)};
    if (std::ranges::count(choiceMetrics, tuning.benefit) == 0) {
        throw InputError(concat("A sweep does not measure \"", nameOf(tuning.benefit), "\"."),
                         "Use one of: mc1, mc2, mc3.");
    }
    if (!std::isfinite(tuning.klBudget) || tuning.klBudget < 0) {
        throw InputError("The KL budget is negative, or not a number.", "Give one such as 0.5.");
    }
    return sweepFigure(*probesOf(workbench, run->request.setup.probeRun), run, tuning);
}

FigureContent loadWords(Workbench& workbench, const FigureRequest& request) {
    const EmbedRunPtr run = requireEmbedRun(workbench, request.run);
    EmbeddingView view = request.words;
    run->comparison.requireLayer(view.map.layer);
    view.run = run->id;
    view.word = tidiedTerm(view.word);
    if (!view.word.empty() && !run->comparison.find(view.word)) {
        throw InputError(excerpt(view.word) + " is not on the map.",
                         "Add it with `headway embed --word` first.");
    }
    return embeddingsFigure(run->comparison, view);
}

FigureContent loadOccupations(Workbench& workbench, const FigureRequest& request) {
    return occupationsFigure(
        requireDownstream(workbench.database(), request.run, DownstreamWith::Occupations));
}

FigureContent loadTradeoff(Workbench& workbench, const FigureRequest& request) {
    const AuditRun run = requireAudit(workbench.database(), request.run);
    return auditFigure(run, tradeoffOf(run.audit, request.fairness, request.quality));
}

} // namespace

FigureContent loadFigure(Workbench& workbench, const FigureRequest& request) {
    constexpr std::array loaders{loadHeatmap, loadExamples,    loadSweepFigure,
                                 loadWords,   loadOccupations, loadTradeoff};
    return loaders.at(static_cast<std::size_t>(request.kind))(workbench, request);
}

} // namespace headway
