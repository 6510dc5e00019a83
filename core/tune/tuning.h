#pragma once

#include "core/data/task_data.h"
#include "core/debias/training.h"
#include "core/tune/recipe.h"

namespace headway {

struct TuningPlan {
    TuningRecipe recipe;
    /// Draws the rows of a budget, their order, the new head and dropout.
    std::uint64_t seed = 0;
    /// The folder for the classifier; this and the next two are as in TrainingPlan.
    Path out{};
    int checkpointSteps = 0;
    int passTokens = 0;
};

struct TuningOutcome {
    /// The last step of each epoch has its StepLosses::selectScore, unless there is one epoch.
    std::vector<StepLosses> steps;
    std::int64_t resumedSteps = 0;
    std::int64_t chosenStep = 0; ///< Whose weights were written.
};

/// Takes a few seconds. It changes nothing.
TuningCost estimateTuning(const EncoderModel& base, const TaskData& data, const TuningPlan& plan,
                          const Progress& progress);

/// "sst2-3f09c2a1b7d4": a folder name that only the same fine-tuning has, wherever `out` is.
std::string tuningName(const EncoderModel& base, const TaskData& data, const TuningPlan& plan);

/// Trains a copy of `base` under a new head, in the precision of its choice, and writes the epoch
/// that does best on the selecting rows (by accuracy, or Pearson's r) as a folder that
/// Classifier::load and transformers read. It never reads `data.scored`.
///
/// It resumes, stops and fails as trainMabel does. The observer's onCheckpoint is not called.
TuningOutcome fineTune(const EncoderModel& base, const TaskData& data, const TuningPlan& plan,
                       const TrainingObserver& observer, const Progress& progress);

} // namespace headway
