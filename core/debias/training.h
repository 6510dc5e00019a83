#pragma once

#include "core/debias/recipe.h"
#include "core/debias/training_row.h"
#include "core/model/encoder_model.h"

#include <functional>

namespace headway {

struct TrainingPlan {
    MabelRecipe recipe;
    std::uint64_t seed = 0;
    /// The folder for the trained model. Until the end it holds only the last checkpoint.
    Path out;
    /// Steps between checkpoints; 0 spreads four over the run, the last at its end.
    int checkpointSteps = 0;
    /// The most tokens whose activations are held at once; 0 for about 2 GB of them. Larger batches
    /// cache their sentence vectors' gradients, which changes the result by rounding alone.
    int passTokens = 0;

    bool operator==(const TrainingPlan&) const = default;
};

/// Each may be empty, and may throw Cancelled.
struct TrainingObserver {
    /// Once, before the first step, with the steps that a checkpoint already holds.
    std::function<void(std::int64_t totalSteps, const std::vector<StepLosses>& resumed)> onStart;
    std::function<void(const StepLosses&)> onStep;
    /// After each regular checkpoint is safe on disk, and after the last step. `model` copies the
    /// weights as they are then, for inference in float32; call it before returning, or not at all.
    std::function<void(std::int64_t step, const std::function<EncoderModelPtr()>& model)>
        onCheckpoint;
};

struct TrainingOutcome {
    std::vector<StepLosses> steps;
    std::int64_t resumedSteps = 0; ///< How many of them were taken before this call.
    /// The EncoderModel::fingerprint of the folder that was written, read back from it.
    std::string fingerprint;
};

/// Trains a copy of `base` in the precision of its choice, and writes a folder that transformers
/// loads. The result does not depend on the order of `rows`.
///
/// If `out` holds a checkpoint of the same training, it goes on from there to the same result; if
/// it holds that training's finished model, nothing is trained. Anything else there is refused.
/// Cancelled, thrown by `progress` or the observer, writes a checkpoint before it is passed on.
/// A loss that is not finite and a full disk throw Error, and leave the last checkpoint whole.
TrainingOutcome trainMabel(const EncoderModel& base, const std::vector<TrainingRow>& rows,
                           const TrainingPlan& plan, const TrainingObserver& observer,
                           const Progress& progress);

} // namespace headway
