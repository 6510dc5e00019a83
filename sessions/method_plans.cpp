#include "sessions/method_plans.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/messages.h"
#include "core/model/site_grid.h"
#include "core/probe/joint_probe.h"
#include "core/steer/added_concepts.h"
#include "core/steer/shifts.h"
#include "sessions/concepts.h"
#include "sessions/probing.h"
#include "sessions/store/sweeps.h"
#include "sessions/sweeping.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

constexpr double littleShare = 0.05;

/// The request's steering, or the sweep's choice: a fold's own, or with none the one for new
/// prompts.
Steering steeringFor(Workbench& workbench, const EvaluationRequest& request,
                     std::optional<int> fold) {
    if (!request.sweepRun) {
        return request.steering;
    }
    const SweepRunPtr run = loadSweep(workbench.database(), *request.sweepRun);
    const EvaluationSetup& swept = run->request.setup;
    if (!run->sweep.complete()) {
        throw InputError(concat("Sweep ", run->id, " is not complete."),
                         "Run the same sweep again, which resumes it.");
    }
    if (swept.probeRun != request.setup.probeRun || (fold && swept.seed != request.setup.seed)) {
        throw InputError(concat("Sweep ", run->id, " has other folds, from seed ", swept.seed,
                                " or another probe run, so its choice has seen these questions."),
                         "Use that seed, or sweep again.");
    }
    const SweepPoint* best = bestPoint(run->sweep, request.tuning, fold);
    if (best == nullptr) {
        throw InputError(concat("No setting of sweep ", run->id, " is within KL ",
                                request.tuning.klBudget, fold ? concat(" in fold ", *fold + 1) : "",
                                "."),
                         "Raise the budget, or sweep smaller α.");
    }
    return steeringAt(*run, *best);
}

void noteLeaks(Workbench& workbench, const EvaluationRequest& request, const ProbeRun& probes,
               std::vector<std::string>& notes) {
    if (request.sweepRun) {
        notes.push_back(concat("Each fold chose K and α on its own select questions in sweep ",
                               *request.sweepRun, ", by ", labelOf(request.tuning.benefit),
                               " within KL ", request.tuning.klBudget, "."));
        const EvaluationSetup swept =
            loadSweep(workbench.database(), *request.sweepRun)->request.setup;
        const EvaluationSetup& own = request.setup;
        if (swept.primer != own.primer || swept.instruction != own.instruction ||
            swept.text != own.text) {
            notes.push_back(
                concat("That sweep had another primer, instruction or general text (",
                       join({swept.primer, swept.instruction.empty() ? "none" : swept.instruction,
                             swept.text},
                            ", "),
                       ")."));
        }
        return;
    }
    const Steering& steering = request.steering;
    if (!steering.picked.empty() || !steering.adjusted.empty()) {
        notes.push_back(concat(probes.result.site == Site::Heads ? "Heads" : "Layers",
                               " that were chosen by hand are the same in both folds, and the "
                               "heatmap that they were chosen from has seen these questions."));
    }
    const auto id = latestSweep(workbench.database(), probes.id);
    if (id && std::ranges::count(request.methods, Method::Steered) > 0) {
        const SweepRunPtr run = loadSweep(workbench.database(), *id);
        if (run->sweep.find(steering.topCount(probes.result.grid), steering.alpha) != nullptr) {
            notes.push_back(concat("If this K and α were chosen from sweep ", *id,
                                   ", they have seen some of these questions. For a held-out "
                                   "score, let each fold choose its own: give --tuned, or in the "
                                   "window set Steering to \"each fold's best in the sweep\"."));
        }
    }
}

/// Fits the methods on one division of the probed data.
class FoldPlanner {
public:
    struct Shared {
        Workbench& workbench;
        const EvaluationRequest& request;
        const Activations& activations;
        const Progress& progress;
    };

    FoldPlanner(const Shared& shared, ProbeRun run, Steering steering, int fold)
        : m_shared(shared), m_run(std::move(run)), m_steering(std::move(steering)), m_fold(fold) {}

    MethodPlan plan(Method method) {
        switch (method) {
        case Method::Steered:
        case Method::FewShotSteered:
            return steered(m_steering);
        case Method::Control:
            return controlFor(steered(m_steering), m_shared.request.setup.seed, m_fold);
        case Method::ProbeDirection:
            return along(DirectionKind::Probe);
        case Method::CcsDirection:
            return along(DirectionKind::Ccs);
        case Method::RandomDirection:
            return along(DirectionKind::Random);
        case Method::RandomHeads:
            return onRandomHeads();
        case Method::AllHeads:
            return {scaledTo(everyHead(), norm()),
                    concat(grid().count(), " heads, same total shift")};
        case Method::PointWise:
            return pointWise();
        case Method::LittleData:
            return withLittleData();
        case Method::ProbeReadout:
            return readout();
        default:
            return {};
        }
    }

    static MethodPlan controlFor(const MethodPlan& steered, std::uint64_t seed, int fold) {
        return {randomOfSameNorm(steered.shift, Random(seed, concat("control ", fold))),
                concat("the same ", nounOf(siteOf(steered.shift)), "s and norms")};
    }

private:
    const HeadGrid& grid() const { return m_run.result.grid; }
    std::size_t headCount() const { return steeredHeads(m_steering, m_run.result).size(); }
    double norm() { return normOf(steered(m_steering).shift); }

    MethodPlan steered(const Steering& steering) {
        const EvaluationSetup& setup = m_shared.request.setup;
        if (!m_directions.contains(steering.direction)) {
            m_directions[steering.direction] =
                fitDirections(m_shared.workbench, m_run, setup.model, steering.direction,
                              setup.seed, m_shared.activations, m_shared.progress);
        }
        Array shift = steeringShift(steering, m_run.result, m_directions[steering.direction]);
        // They are not refitted, so both folds get the same.
        if (!activeConcepts(steering).empty()) {
            const Array added = wholeShift(m_shared.workbench, nullptr, setup.model, steering,
                                           setup.seed, m_shared.progress);
            std::ranges::transform(shift.values, added.values, shift.values.begin(), std::plus<>());
        }
        return {std::move(shift), describeWhole(m_shared.workbench.database(), &m_run, steering)};
    }

    MethodPlan along(DirectionKind kind) {
        Steering steering = m_steering;
        steering.direction = kind;
        return steered(steering);
    }

    MethodPlan onRandomHeads() {
        const Random random(m_shared.request.setup.seed, concat("random heads ", m_fold));
        return steered({.alpha = m_steering.strength(),
                        .topK = 0,
                        .picked = randomHeads(grid(), headCount(), random),
                        .direction = m_steering.direction});
    }

    Array everyHead() {
        return steered({.alpha = m_steering.strength(),
                        .topK = grid().count(),
                        .direction = m_steering.direction})
            .shift;
    }

    MethodPlan pointWise() {
        const Array weights =
            jointProbeWeights(m_shared.activations, m_run.data, rowsIn(m_run.split, {Split::Train}),
                              m_shared.progress);
        const std::size_t count = headCount() * grid().width;
        return {scaledTo(onLargestWeights(everyHead(), weights, count), norm()),
                concat(count, " coordinates, same total shift")};
    }

    MethodPlan withLittleData() const {
        const Folds folds = makeFolds(m_run.data, m_shared.request.setup.seed, littleShare);
        ProbeRun run =
            refitted(m_run, m_shared.activations, folds.splits.at(m_fold), m_shared.progress);
        std::set<int> questions;
        for (const std::int64_t row : rowsIn(run.split, {Split::Train, Split::Select})) {
            questions.insert(run.data.examples[row].group);
        }
        MethodPlan result =
            FoldPlanner(m_shared, std::move(run), m_steering, m_fold).steered(m_steering);
        result.setting.insert(0, counted(std::ssize(questions), "question") + ", ");
        return result;
    }

    MethodPlan readout() const {
        const HeadId best = m_run.result.best();
        const HeadProbe& probe = m_run.result.at(best);
        const Array head = m_shared.activations.heads(grid().index(best), 1);
        const std::span<const float> rows = head.values;
        MethodPlan result{.setting = m_run.result.label(best)};
        for (std::size_t start = 0; start < rows.size(); start += probe.weight.size()) {
            result.margins.push_back(
                static_cast<float>(std::inner_product(probe.weight.begin(), probe.weight.end(),
                                                      rows.subspan(start).begin(), probe.bias)));
        }
        return result;
    }

    const Shared& m_shared;
    ProbeRun m_run;
    Steering m_steering;
    int m_fold;
    std::map<DirectionKind, Directions> m_directions;
};

FoldPlan planAsProbed(Workbench& workbench, const ProbeRun* run, const EvaluationRequest& request,
                      const Progress& progress) {
    const Steering steering = steeringFor(workbench, request, std::nullopt);
    const MethodPlan steered{
        wholeShift(workbench, run, request.setup.model, steering, request.setup.seed, progress),
        describeWhole(workbench.database(), run, steering)};
    return {{Method::Baseline, {}},
            {Method::Steered, steered},
            {Method::Control, FoldPlanner::controlFor(steered, request.setup.seed, 0)}};
}

} // namespace

std::vector<FoldPlan> planMethods(Workbench& workbench, const Materials& materials,
                                  const EvaluationRequest& request, Evaluation& evaluation,
                                  const Progress& progress) {
    if (request.methods.size() == 1) {
        return {{{Method::Baseline, {}}}};
    }
    if (evaluation.fitting != Fitting::CrossFitted) {
        return {planAsProbed(workbench, materials.probes.get(), request, progress)};
    }
    const ProbeRun& probed = *materials.probes;
    const std::array steerings{steeringFor(workbench, request, 0),
                               steeringFor(workbench, request, 1)};
    chosenHeads(steerings[0], probed.result);
    steeredSite(workbench.database(), &probed, steerings[0]);
    noteLeaks(workbench, request, probed, evaluation.notes);

    const Folds folds = makeFolds(probed.data, request.setup.seed);
    const Activations activations =
        probedActivations(workbench, probed, request.setup.model, progress);
    const FoldPlanner::Shared shared{workbench, request, activations, progress};
    std::vector<FoldPlan> plans(foldCount);
    for (int fold = 0; fold < foldCount; ++fold) {
        FoldPlanner planner(shared, refitted(probed, activations, folds.splits.at(fold), progress),
                            steerings.at(fold), fold);
        for (const Method method : request.methods) {
            plans[fold][method] = planner.plan(method);
        }
    }
    return plans;
}

} // namespace headway
