#include "core/debias/training.h"

#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/base/names.h"
#include "core/debias/training_folder.h"

#include <cmath>

namespace headway {
namespace {

/// All that the result depends on. Folders store this, so a name must not change, and a new setting
/// must be left out while it has its default.
Json identityOf(const EncoderModel& base, const MabelBatches& batches, const TrainingPlan& plan) {
    const MabelRecipe& recipe = plan.recipe;
    return {{"model", base.fingerprint},
            {"pairs", batches.fingerprint()},
            {"dtype", nameOf(base.choice.compute.precision)},
            {"seed", plan.seed},
            {"recipe", nameOf(recipe.losses)},
            {"swaps", recipe.swaps},
            {"contrastive", recipe.contrastive},
            {"alignment", recipe.alignment},
            {"mlm", recipe.mlm},
            {"alpha", recipe.alpha},
            {"lambda", recipe.lambda},
            {"temperature", recipe.temperature},
            {"learning_rate", recipe.learningRate},
            {"epochs", recipe.epochs},
            {"batch", recipe.batch},
            {"max_tokens", recipe.maxTokens},
            {"max_steps", recipe.maxSteps}};
}

void warnOfMemory(const EncoderModel& base, const TrainingPlan& plan, const Progress& progress) {
    const std::int64_t needed = MabelTrainer::bytesNeeded(base.spec(), plan.passTokens);
    if (base.choice.compute.device == "cpu" && needed > availableMemory()) {
        progress.warn(concat("Training may need ", byteSize(needed), " of memory, and ",
                             byteSize(availableMemory()),
                             " is free. Fewer tokens in a pass, or a smaller model, need less."));
    }
}

/// The steps of one training, from wherever its folder had got to.
class Loop {
public:
    Loop(const EncoderModel& base, MabelBatches& batches, const TrainingPlan& plan,
         std::int64_t total, const TrainingFolder& folder, const Progress& progress)
        : m_batches(batches), m_plan(plan), m_total(total), m_folder(folder), m_progress(progress),
          m_trainer(base, plan.recipe, Projection::random(base.spec().hidden, plan.seed),
                    plan.passTokens, progress),
          m_steps(folder.resume(m_trainer)), m_saved(done()) {}

    const std::vector<StepLosses>& steps() const { return m_steps; }
    const MabelTrainer& trainer() const { return m_trainer; }

    void run(const TrainingObserver& observer) {
        constexpr std::int64_t defaultCheckpoints = 4;
        const std::int64_t every = m_plan.checkpointSteps > 0
                                       ? m_plan.checkpointSteps
                                       : (m_total + defaultCheckpoints - 1) / defaultCheckpoints;
        // The last call may have been stopped while its observer was at this checkpoint.
        if (done() > 0 && done() % every == 0 && done() < m_total) {
            announceCheckpoint(observer);
        }
        while (done() < m_total) {
            takeStep();
            if (observer.onStep) {
                observer.onStep(m_steps.back());
            }
            if (done() % every == 0 && done() < m_total) {
                save();
                announceCheckpoint(observer);
            }
        }
        save();
        announceCheckpoint(observer);
    }

    void save() {
        if (m_saved < done()) {
            m_folder.checkpoint(m_trainer, m_steps);
            m_saved = done();
        }
    }

private:
    std::int64_t done() const { return std::ssize(m_steps); }

    void announceCheckpoint(const TrainingObserver& observer) const {
        if (observer.onCheckpoint) {
            observer.onCheckpoint(done(), [&] { return m_trainer.model(m_progress); });
        }
    }

    void takeStep() {
        const auto pause = [&] { m_progress.step({"Training", done(), m_total}); };
        pause();
        StepLosses losses = m_trainer.differentiate(m_batches.at(done()), pause);
        losses.step = done() + 1;
        losses.learningRate = m_plan.recipe.learningRate * static_cast<double>(m_total - done()) /
                              static_cast<double>(m_total);
        requireFinite(losses.total, "loss");
        losses.gradientNorm = m_trainer.update(losses.learningRate);
        requireFinite(losses.gradientNorm, "gradient");
        m_steps.push_back(losses);
    }

    void requireFinite(double value, const char* what) const {
        if (!std::isfinite(value)) {
            throw Error(concat("The ", what, " of step ", done() + 1, " is not finite. ",
                               m_saved > 0 ? concat("The checkpoint of step ", m_saved, " is kept.")
                                           : "No checkpoint had been written."),
                        "Train into a new folder with a lower learning rate, or in float32.");
        }
    }

    MabelBatches& m_batches;
    const TrainingPlan& m_plan;
    std::int64_t m_total;
    const TrainingFolder& m_folder;
    const Progress& m_progress;
    MabelTrainer m_trainer;
    std::vector<StepLosses> m_steps;
    std::int64_t m_saved;
};

} // namespace

TrainingOutcome trainMabel(const EncoderModel& base, const std::vector<TrainingRow>& rows,
                           const TrainingPlan& plan, const TrainingObserver& observer,
                           const Progress& progress) {
    plan.recipe.check();
    MabelBatches batches(base, rows, plan.recipe, plan.seed);
    const std::int64_t total = plan.recipe.steps(rows.size());
    const TrainingFolder folder(plan.out, identityOf(base, batches, plan));

    TrainingOutcome outcome;
    const auto start = [&](const std::vector<StepLosses>& resumed) {
        outcome.steps = resumed;
        outcome.resumedSteps = std::ssize(resumed);
        if (observer.onStart) {
            observer.onStart(total, resumed);
        }
    };
    if (const auto finished = folder.finishedSteps()) {
        start(*finished);
    } else {
        folder.requireSpace(MabelTrainer::weightBytes(base.spec()));
        warnOfMemory(base, plan, progress);
        const BaseFiles files = fetchBaseFiles(base, progress);
        Loop loop(base, batches, plan, total, folder, progress);
        start(loop.steps());
        try {
            loop.run(observer);
        } catch (const Cancelled&) {
            loop.save();
            throw;
        }
        folder.finish(loop.trainer(), files, loop.steps(), progress);
        outcome.steps = loop.steps();
    }
    const ModelChoice written{std::filesystem::absolute(plan.out).string(), "",
                              base.choice.compute};
    outcome.fingerprint = loadEncoder(written, progress)->fingerprint;
    return outcome;
}

} // namespace headway
