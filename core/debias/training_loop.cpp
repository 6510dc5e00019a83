#include "core/debias/training_loop.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/memory.h"
#include "core/model/schedule.h"

#include <cmath>

namespace headway {
namespace {

class Loop {
public:
    Loop(Trainer& trainer, const Course& course, const TrainingFolder& folder,
         const TrainingObserver& observer, const Progress& progress)
        : m_trainer(trainer), m_course(course), m_folder(folder), m_observer(observer),
          m_progress(progress), m_steps(folder.resume(trainer)), m_saved(done()) {}

    const std::vector<StepLosses>& steps() const { return m_steps; }

    void run() {
        constexpr std::int64_t defaultCheckpoints = 4;
        const std::int64_t total = m_course.steps;
        const std::int64_t every = m_course.checkpointSteps > 0
                                       ? m_course.checkpointSteps
                                       : (total + defaultCheckpoints - 1) / defaultCheckpoints;
        // The last call may have been stopped in this step's review, or at its checkpoint.
        if (done() > 0) {
            review();
        }
        if (m_observer.onStart) {
            m_observer.onStart(total, m_steps);
        }
        if (done() > 0 && done() % every == 0 && done() < total) {
            announceCheckpoint();
        }
        while (done() < total) {
            takeStep();
            review();
            if (m_observer.onStep) {
                m_observer.onStep(m_steps.back());
            }
            if (done() % every == 0 && done() < total) {
                save();
                announceCheckpoint();
            }
        }
        save();
        announceCheckpoint();
    }

    void save() {
        if (m_saved < done()) {
            m_folder.checkpoint(m_trainer, m_steps);
            m_saved = done();
        }
    }

private:
    std::int64_t done() const { return std::ssize(m_steps); }

    void review() {
        if (m_course.review && m_course.review(m_steps)) {
            m_folder.checkpoint(m_trainer, m_steps);
            m_saved = done();
        }
    }

    void announceCheckpoint() const {
        if (m_observer.onCheckpoint && m_course.model) {
            m_observer.onCheckpoint(done(), m_course.model);
        }
    }

    void takeStep() {
        const std::function<void()> pause = [&] {
            m_progress.step({"Training", done(), m_course.steps});
        };
        pause();
        StepLosses losses = m_course.differentiate(done(), pause);
        losses.step = done() + 1;
        losses.learningRate =
            scheduledRate(m_course.learningRate, done(), m_course.steps, m_course.warmupSteps);
        requireFinite(losses.total, "loss");
        losses.gradientNorm = m_trainer.update(losses.learningRate);
        requireFinite(losses.gradientNorm, "gradient");
        m_steps.push_back(losses);
    }

    void requireFinite(double value, const char* what) const {
        if (!std::isfinite(value)) {
            throw Diverged(concat("The ", what, " of step ", done() + 1, " is not finite. ",
                                  m_saved > 0
                                      ? concat("The checkpoint of step ", m_saved, " is kept.")
                                      : "No checkpoint had been written."),
                           "Train into a new folder with a lower learning rate, or in float32.");
        }
    }

    Trainer& m_trainer;
    const Course& m_course;
    const TrainingFolder& m_folder;
    const TrainingObserver& m_observer;
    const Progress& m_progress;
    std::vector<StepLosses> m_steps;
    std::int64_t m_saved;
};

} // namespace

std::optional<TrainingOutcome> finishedTraining(const TrainingFolder& folder,
                                                const TrainingObserver& observer) {
    const auto steps = folder.finishedSteps();
    if (!steps) {
        return std::nullopt;
    }
    if (observer.onStart) {
        observer.onStart(std::ssize(*steps), *steps);
    }
    return TrainingOutcome{*steps, std::ssize(*steps), {}};
}

void requireRoom(const EncoderModel& base, const TrainingFolder& folder, int passTokens,
                 const Progress& progress) {
    folder.requireSpace(MabelTrainer::weightBytes(base.spec()));
    const std::int64_t needed = MabelTrainer::bytesNeeded(base.spec(), passTokens);
    if (base.choice.compute.device == "cpu" && needed > availableMemory()) {
        progress.warn(concat("Training may need ", byteSize(needed), " of memory, and ",
                             byteSize(availableMemory()),
                             " is free. Fewer tokens in a pass, or a smaller model, need less."));
    }
}

TrainingOutcome followCourse(Trainer& trainer, const Course& course, const TrainingFolder& folder,
                             const BaseFiles& files, const TrainingObserver& observer,
                             const Progress& progress) {
    Loop loop(trainer, course, folder, observer, progress);
    const std::int64_t resumed = std::ssize(loop.steps());
    try {
        loop.run();
    } catch (const Cancelled&) {
        loop.save();
        throw;
    }
    folder.finish(trainer, files, loop.steps(), progress);
    return {loop.steps(), resumed, {}};
}

} // namespace headway
