#pragma once

#include "core/base/error.h"
#include "core/debias/training.h"
#include "core/debias/training_folder.h"

namespace headway {

/// A loss or a gradient was not finite. Resuming would end the same way.
class Diverged : public Error {
public:
    using Error::Error;
};

/// What one kind of training does at each step, and for how many.
struct Course {
    std::int64_t steps = 0;
    double learningRate = 0; ///< It rises to this over `warmupSteps`, and falls linearly to 0.
    std::int64_t warmupSteps = 0;
    int checkpointSteps = 0; ///< As in TrainingPlan.

    /// Leaves the gradients of a step, counted from 0, in the trainer.
    std::function<StepLosses(std::int64_t step, const std::function<void()>& pause)> differentiate;
    /// May add to the last step, and returns whether it did, which calls for a checkpoint. After a
    /// stop it sees that step again.
    std::function<bool(std::vector<StepLosses>& steps)> review{};
    /// For the observer's onCheckpoint, which is not called without it.
    std::function<EncoderModelPtr()> model{};
};

/// The steps of the model that the folder holds, if it is finished. They go to the observer too.
std::optional<TrainingOutcome> finishedTraining(const TrainingFolder& folder,
                                                const TrainingObserver& observer);

/// Throws Error if the disk cannot take the checkpoints, and warns if memory may not do.
void requireRoom(const EncoderModel& base, const TrainingFolder& folder, int passTokens,
                 const Progress& progress);

/// Takes the steps from wherever the folder had got to, and leaves the model there with `files`.
/// It stops and fails as trainMabel says. The outcome has no fingerprint.
TrainingOutcome followCourse(Trainer& trainer, const Course& course, const TrainingFolder& folder,
                             const BaseFiles& files, const TrainingObserver& observer,
                             const Progress& progress);

} // namespace headway
