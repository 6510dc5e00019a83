#include "sessions/downstream.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "sessions/downstream_inputs.h"
#include "sessions/recording.h"
#include "sessions/store/downstream.h"

namespace headway {
namespace {

bool holdsClassifier(const Path& folder) {
    std::error_code unreachable;
    return std::filesystem::exists(folder / "model.safetensors", unreachable);
}

/// What is left to do. The first seed that has work is timed, and stands for the others.
struct WorkLeft {
    DownstreamCost cost;
    std::optional<std::uint64_t> timedSeed;
};

WorkLeft workLeft(Database& database, const DownstreamInputs& inputs, const Progress& progress) {
    const DownstreamRequest& request = inputs.request();
    WorkLeft left{{.scoredRows = inputs.scoredRows()}};
    DownstreamCost& cost = left.cost;
    for (int i = 0; i < request.seeds; ++i) {
        const std::uint64_t seed = request.seed + i;
        const std::optional<SeedRun> scored = findScoredSeed(database, inputs.keyOf(seed));
        const bool trains = request.trains() && (!scored || inputs.keeps()) &&
                            !holdsClassifier(inputs.planOf(seed).out);
        if (!left.timedSeed && (trains || !scored)) {
            left.timedSeed = seed;
            cost.tuning = inputs.costOf(seed, progress);
        } else if (!left.timedSeed) {
            cost.tuning = scored->cost;
        }
        cost.seconds +=
            (trains ? cost.tuning.seconds : 0) + (scored ? 0 : inputs.scoringSeconds(cost.tuning));
    }
    return left;
}

std::string summaryOf(const DownstreamRun& run) {
    std::vector<std::string> parts;
    for (const auto& [measure, figure] : run.findings.figures) {
        if (measure.headline) {
            parts.push_back(concat(measure.label, " ", formatEstimate(measure, figure.estimate())));
        }
    }
    if (run.seeds.size() > 1) {
        parts.push_back(concat("mean of ", run.seeds.size(), " seeds"));
    }
    if (!run.request.out.empty()) {
        parts.push_back("in " + run.request.out);
    }
    return join(parts, "; ");
}

std::string stoppedSummaryOf(const DownstreamRun& run) {
    if (run.seeds.empty() || run.seeds.back().steps.empty()) {
        return run.title;
    }
    const SeedRun& seed = run.seeds.back();
    return concat(run.title, ": stopped after step ", seed.steps.size(), " of ", seed.cost.steps,
                  run.request.seeds > 1 ? concat(" with seed ", seed.seed) : "");
}

class DownstreamJob {
public:
    DownstreamJob(Workbench& workbench, const DownstreamRequest& request,
                  const std::function<void(const DownstreamRun&)>& onUpdate,
                  const Progress& progress)
        : m_workbench(workbench), m_onUpdate(onUpdate), m_outer(progress),
          m_recorder(workbench.session(), RunKind::Downstream), m_run{.request = request} {
        noteRequest(m_recorder.record(), request);
    }

    DownstreamRun run() {
        const auto work = [this] {
            start();
            for (int i = 0; i < m_run.request.seeds; ++i) {
                runSeed(m_run.request.seed + i);
            }
            finish();
        };
        runRecorded(m_recorder, work, [this] { return stoppedSummaryOf(m_run); });
        return std::move(m_run);
    }

private:
    void start() {
        m_inputs.emplace(m_workbench, m_run.request, m_progress);
        m_run.request = m_inputs->request();
        noteRequest(m_recorder.record(), m_run.request);
        m_run.title = m_inputs->title();
        m_left = workLeft(m_workbench.database(), *m_inputs, m_progress);
        m_run.estimatedSeconds = m_left.cost.seconds;
        m_recorder.record().modelFingerprint = m_inputs->modelFingerprint();
        m_recorder.record().dataFingerprint = m_inputs->dataFingerprint();
        m_recorder.announce();
        m_run.id = m_recorder.record().id;
        storeDownstream(m_workbench.database(), m_run);
        update();
    }

    void runSeed(std::uint64_t number) {
        m_key = m_inputs->keyOf(number);
        const std::optional<SeedRun> scored = findScoredSeed(m_workbench.database(), m_key);
        SeedRun& seed = m_run.seeds.emplace_back(SeedRun{.seed = number});
        if (scored && !m_inputs->keeps()) {
            seed = *scored;
            seed.folder.clear();
            storeSeed();
        } else if (m_run.request.trains()) {
            tuneAndScore(seed, scored);
        } else {
            seed.cost = m_left.cost.tuning;
            seed.fingerprint = m_inputs->modelFingerprint();
            seed.findings = m_inputs->scoreAsItIs(m_progress);
            storeSeed();
        }
    }

    void tuneAndScore(SeedRun& seed, const std::optional<SeedRun>& scored) {
        const TuningPlan plan = m_inputs->planOf(seed.seed);
        seed.folder = m_inputs->keeps() ? plan.out.string() : "";
        if (m_left.timedSeed == seed.seed) {
            seed.cost = m_left.cost.tuning;
        } else {
            seed.cost = scored ? scored->cost : m_inputs->costOf(seed.seed, m_progress);
        }
        tune(seed, plan);

        const TaskData& data = m_inputs->data();
        const Classifier classifier =
            Classifier::load({plan.out.string(), "", m_run.request.model.compute}, m_progress)
                .forTask(data.shape, data.labels, {}, m_progress);
        seed.fingerprint = classifier.fingerprint();
        if (scored && scored->fingerprint == seed.fingerprint) {
            seed.findings = scored->findings;
        } else {
            seed.findings = m_inputs->score(classifier, m_progress);
            if (seed.cost.cutRows > 0) {
                seed.findings->notes.push_back(concat(
                    "Of ", counted(seed.cost.trainRows, "training row"), ", ", seed.cost.cutRows,
                    " lost tokens to the limit of ", plan.recipe.maxTokens, "."));
            }
        }
        storeSeed();
        if (!m_inputs->keeps()) {
            std::error_code leftOver;
            std::filesystem::remove_all(plan.out, leftOver);
        }
    }

    void tune(SeedRun& seed, const TuningPlan& plan) {
        const auto onStart = [&](std::int64_t /*total*/, const std::vector<StepLosses>& resumed) {
            seed.steps = resumed;
            storeSeed();
        };
        const auto onStep = [&](const StepLosses& step) {
            seed.steps.push_back(step);
            storeTuningStep(m_workbench.database(), m_run.id, seed.seed, step);
            update();
        };
        TuningOutcome outcome =
            fineTune(*m_inputs->base(), m_inputs->data(), plan, {onStart, onStep}, m_progress);
        seed.steps = std::move(outcome.steps);
        seed.chosenStep = outcome.chosenStep;
        storeSeed();
    }

    void finish() {
        std::vector<Findings> all;
        all.reserve(m_run.seeds.size());
        for (const SeedRun& seed : m_run.seeds) {
            all.push_back(*seed.findings);
        }
        m_run.findings = meanOverSeeds(all);
        const TaskData& data = m_inputs->data();
        std::vector<std::string>& notes = m_run.findings.notes;
        notes.insert(notes.end(), data.notes.begin(), data.notes.end());
        notes.insert(notes.end(), data.credits.begin(), data.credits.end());
        m_run.summary = summaryOf(m_run);
        m_run.status = RunStatus::Finished;
        m_recorder.finish(m_run.status, m_run.summary, [&](Database& database, RunId id) {
            storeMeanFindings(database, id, m_run.findings);
        });
    }

    void storeSeed() {
        storeSeedRun(m_workbench.database(), m_run.id, m_run.seeds.back(), m_key);
        update();
    }

    void update() const {
        if (m_onUpdate) {
            m_onUpdate(m_run);
        }
    }

    void report(ProgressStep step) const {
        if (m_run.request.seeds > 1 && !m_run.seeds.empty()) {
            step.stage += concat(" (", m_run.seeds.size(), " of ", m_run.request.seeds, " seeds)");
        }
        m_outer.step(step);
    }

    Workbench& m_workbench;
    const std::function<void(const DownstreamRun&)>& m_onUpdate;
    const Progress& m_outer;
    Progress m_progress{[this](const ProgressStep& step) { report(step); }, m_outer.onWarning};
    RunRecorder m_recorder;
    DownstreamRun m_run;
    std::optional<DownstreamInputs> m_inputs;
    WorkLeft m_left;
    std::string m_key; ///< Of the seed under way.
};

} // namespace

DownstreamCost estimateDownstream(Workbench& workbench, const DownstreamRequest& request,
                                  const Progress& progress) {
    const DownstreamInputs inputs(workbench, completedRequest(request), progress);
    return workLeft(workbench.database(), inputs, progress).cost;
}

DownstreamRun assess(Workbench& workbench, const DownstreamRequest& request,
                     const std::function<void(const DownstreamRun&)>& onUpdate,
                     const Progress& progress) {
    return DownstreamJob(workbench, completedRequest(request), onUpdate, progress).run();
}

} // namespace headway
