#include "sessions/training.h"

#include "core/base/format.h"
#include "core/data/bias_items.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/debias/training_loop.h"
#include "core/hub/hub_settings.h"
#include "sessions/recording.h"
#include "sessions/store/trainings.h"
#include "sessions/training_stops.h"

#include <algorithm>

namespace headway {
namespace {

/// Whether two runs take the same steps.
bool isSameTraining(const RunRecord& a, const RunRecord& b) {
    if (a.kind != b.kind || a.modelFingerprint != b.modelFingerprint ||
        a.dataFingerprint != b.dataFingerprint || a.seed != b.seed) {
        return false;
    }
    const auto first = fromJsonText<TrainRequest>(a.request);
    const auto second = fromJsonText<TrainRequest>(b.request);
    return first.out == second.out && first.recipe == second.recipe &&
           first.model.compute.precision == second.model.compute.precision;
}

std::string summaryOf(const TrainRun& run) {
    std::string text = concat(counted(run.totalSteps, "step"), " on ", counted(run.pairs, "pair"));
    if (run.scores.size() > 1 && run.scores.front().step == 0 &&
        run.scores.back().step == run.totalSteps) {
        const auto change = [&](Estimate CheckpointScores::*score) {
            return concat(fixed((run.scores.front().*score).value, 1), " → ",
                          fixed((run.scores.back().*score).value, 1));
        };
        text += concat("; dev SS ", change(&CheckpointScores::ss), ", LM ",
                       change(&CheckpointScores::lm));
    }
    return concat(text, "; in ", run.request.out);
}

class TrainingJob {
public:
    TrainingJob(Workbench& workbench, const TrainRequest& request,
                const std::function<void(const TrainRun&)>& onUpdate, const Progress& progress)
        : m_workbench(workbench), m_onUpdate(onUpdate), m_outer(progress),
          m_recorder(workbench.session(), RunKind::Train), m_run{.request = request} {
        noteRequest(m_recorder.record(), request);
    }

    TrainRun run() {
        const auto work = [this] {
            trainAndScore();
            m_run.summary = summaryOf(m_run);
            m_run.status = RunStatus::Finished;
            m_recorder.finish(m_run.status, m_run.summary, [&](Database& database, RunId id) {
                storeTrainedFingerprint(database, id, m_run.fingerprint);
            });
        };
        try {
            runRecorded(m_recorder, work, [this] {
                return m_run.steps.empty() ? "" : stoppedSummary(m_workbench.database(), m_run);
            });
        } catch (const Diverged& error) {
            closeTraining(m_workbench.database(), m_run.id, TrainingClosure::Diverged,
                          error.cause());
            throw;
        }
        return std::move(m_run);
    }

private:
    void trainAndScore() {
        TrainRequest& request = m_run.request;
        const TrainingPairs pairs = loadTrainingPairs(request.pairs, m_progress);
        for (const std::string& note : pairs.notes) {
            m_progress.warn(note);
        }
        m_run.dataTitle = pairs.title;
        m_run.pairs = std::ssize(pairs.rows);

        m_workbench.forgetFolderModel();
        const EncoderModelPtr base = m_workbench.encoder(request.model, m_progress);
        settleChoice(request.model, base->choice);
        noteRequest(m_recorder.record(), request);
        m_recorder.record().modelFingerprint = base->fingerprint;
        m_recorder.record().dataFingerprint = pairs.fingerprint;
        m_recorder.announce();
        m_run.id = m_recorder.record().id;

        const TrainingObserver observer{
            [&](std::int64_t total, const auto& resumed) { start(*base, total, resumed); },
            [&](const StepLosses& losses) { addStep(losses); },
            [&](std::int64_t step, const auto& model) { score(step, model); }};
        const TrainingPlan plan{request.recipe, request.seed, request.out, request.checkpointSteps,
                                request.passTokens};
        m_run.fingerprint = trainMabel(*base, pairs.rows, plan, observer, m_progress).fingerprint;
        m_workbench.forgetFolderModel();
        // A folder that was finished before has had no checkpoint here.
        score(m_run.totalSteps, [&] { return inFloat32({request.out}); });
    }

    void start(const EncoderModel& base, std::int64_t total,
               const std::vector<StepLosses>& resumed) {
        m_run.totalSteps = total;
        m_run.resumedSteps = std::ssize(resumed);
        m_run.steps = resumed;
        const std::vector<TrainRun> earlier = earlierRuns();
        m_run.scores = resumedScores(earlier);
        // First, so that whenever the process dies, some run can be resumed.
        storeTraining(m_workbench.database(), m_run);
        for (const TrainRun& run : earlier) {
            markContinued(m_workbench.database(), run, m_run.id);
        }
        update();
        if (m_run.request.scores) {
            loadItems(base);
        }
        score(0, [&] { return inFloat32(base.choice); });
        m_stepping = true;
    }

    std::vector<TrainRun> earlierRuns() {
        std::vector<TrainRun> runs;
        for (const RunRecord& earlier : listRuns(m_workbench.database())) {
            if (earlier.id != m_run.id && isSameTraining(earlier, m_recorder.record())) {
                runs.push_back(loadTraining(m_workbench.database(), earlier.id));
            }
        }
        return runs;
    }

    std::vector<CheckpointScores> resumedScores(const std::vector<TrainRun>& earlier) const {
        std::vector<CheckpointScores> scores;
        for (const TrainRun& run : earlier) {
            scores = run.totalSteps > 0 ? run.scores : scores;
        }
        std::erase_if(scores, [&](const auto& at) { return at.step > m_run.resumedSteps; });
        return scores;
    }

    void loadItems(const EncoderModel& base) {
        try {
            base.requireMaskedHead("StereoSet");
            m_items = loadBiasData(Benchmark::StereoSet, {checkpointData}, defaultBiasType, 0,
                                   m_progress);
        } catch (const Error& error) {
            m_progress.warn("Training goes on without scores at checkpoints. " + error.cause());
        }
    }

    /// As checkpoints are scored, whatever the training's precision.
    EncoderModelPtr inFloat32(ModelChoice choice) const {
        choice.compute = m_run.request.model.compute;
        choice.compute.precision = Precision::Float32;
        return loadEncoder(choice, m_progress);
    }

    /// Once steps are being taken, all is one stage, so that the time left is the whole run's.
    void report(const ProgressStep& step) const {
        m_outer.step(m_stepping
                         ? ProgressStep{"Training", std::ssize(m_run.steps), m_run.totalSteps}
                         : step);
    }

    void addStep(const StepLosses& losses) {
        m_run.steps.push_back(losses);
        storeTrainingStep(m_workbench.database(), m_run.id, losses);
        update();
    }

    void score(std::int64_t step, const std::function<EncoderModelPtr()>& model) {
        std::vector<CheckpointScores>& all = m_run.scores;
        if (!m_items || std::ranges::count(all, step, &CheckpointScores::step) > 0) {
            return;
        }
        try {
            all.push_back(
                scoreCheckpoint(*model(), *m_items, step, m_run.request.seed, m_progress));
        } catch (const Error& error) {
            m_progress.warn(concat("Step ", step, " could not be scored. ", error.cause()));
            return;
        }
        storeCheckpointScores(m_workbench.database(), m_run.id, all.back());
        std::ranges::sort(all, {}, &CheckpointScores::step);
        update();
    }

    void update() const {
        if (m_onUpdate) {
            m_onUpdate(m_run);
        }
    }

    Workbench& m_workbench;
    const std::function<void(const TrainRun&)>& m_onUpdate;
    const Progress& m_outer;
    Progress m_progress{[this](const ProgressStep& step) { report(step); }, m_outer.onWarning};
    bool m_stepping = false;
    RunRecorder m_recorder;
    TrainRun m_run;
    std::optional<BiasData> m_items;
};

} // namespace

std::string lastingFolder(const std::string& out) {
    if (out.empty()) {
        throw InputError("No folder was named for the trained model.", "Name a new or empty one.");
    }
    const Path folder = std::filesystem::absolute(withHome(out)).lexically_normal();
    return (folder.has_filename() ? folder : folder.parent_path()).string();
}

PairChoice lastingPairs(PairChoice pairs) {
    for (std::string& source : pairs.data) {
        source = lastingSource(source, CatalogueKind::SentencePairs);
    }
    return pairs;
}

TrainRun train(Workbench& workbench, const TrainRequest& request,
               const std::function<void(const TrainRun&)>& onUpdate, const Progress& progress) {
    request.recipe.check();
    TrainRequest lasting = request;
    lasting.out = lastingFolder(request.out);
    lasting.pairs = lastingPairs(request.pairs);
    return TrainingJob(workbench, lasting, onUpdate, progress).run();
}

} // namespace headway
