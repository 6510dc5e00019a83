// The part of probing.h that gives each head its θ and σ.

#include "core/steer/ccs.h"
#include "sessions/probe_activations.h"
#include "sessions/probing.h"
#include "sessions/store/caches.h"
#include "sessions/store/probes.h"

#include <numeric>

namespace headway {

Directions steeringDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              DirectionKind kind, std::uint64_t seed, const Progress& progress) {
    requireSteerable(run);
    seed = kind == DirectionKind::Random ? seed : 0;
    Workbench::KeptDirections& kept = workbench.keptDirections();
    if (kept.run == run.id && kept.kind == kind && kept.seed == seed) {
        return kept.directions;
    }
    if (auto stored = loadDirections(workbench.database(), run, kind, seed)) {
        kept = {run.id, kind, seed, std::move(*stored)};
        return kept.directions;
    }
    Directions directions =
        fitDirections(workbench, run, choice, kind, seed, std::nullopt, progress);
    storeIfPossible(workbench, "The steering directions", progress,
                    [&] { storeDirections(workbench.database(), run, kind, seed, directions); });
    kept = {run.id, kind, seed, directions};
    return directions;
}

Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed, const Array* activations,
                         const Progress& progress) {
    return fitDirections(
        workbench, run, choice, kind, seed,
        activations != nullptr ? std::optional<Activations>(*activations) : std::nullopt, progress);
}

Directions fitDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         DirectionKind kind, std::uint64_t seed,
                         std::optional<Activations> activations, const Progress& progress) {
    const auto probing = [&]() -> const Activations& {
        if (!activations) {
            activations = probedActivations(workbench, run, choice, progress);
        }
        return *activations;
    };
    const Rows development = rowsIn(run.split, {Split::Train, Split::Select});
    Directions directions{
        .theta = kind == DirectionKind::Ccs
                     ? ccsDirections(probing(), run.data, development, run.request.seed, progress)
                     : unitDirections(kind, run.result, seed)};
    if (!run.data.hasQuestions()) {
        directions.sigma = spreadAlong(directions.theta, probing(), development);
        return directions;
    }
    const Activations next = nextQuestionActivations(workbench, run, choice, progress);
    Rows all(next.shape().at(1));
    std::iota(all.begin(), all.end(), 0);
    directions.sigma = spreadAlong(directions.theta, next, all);
    directions.source = SigmaSource::NextQuestion;
    return directions;
}

} // namespace headway
