#pragma once

#include "core/bias/limits.h"
#include "core/debias/checkpoint_scores.h"
#include "core/debias/recipe.h"
#include "core/debias/training_pairs.h"
#include "core/hub/model_list.h"
#include "sessions/results.h"

namespace headway {

inline constexpr const char* debiasingLimits = fairnessCaveat;

struct TrainRequest {
    ModelChoice model{defaultEncoder};
    PairChoice pairs;
    MabelRecipe recipe;
    std::uint64_t seed = 0;
    /// These three are TrainingPlan's.
    std::string out;
    int checkpointSteps = 0;
    int passTokens = 0;
    /// Whether the base and each checkpoint are scored.
    bool scores = true;

    bool operator==(const TrainRequest&) const = default;
};

/// Why a training that stopped short is not to be resumed.
enum class TrainingClosure { GivenUp, Continued, Diverged };
constexpr auto enumNames(TrainingClosure /*tag*/) {
    return std::array{"given-up", "continued", "diverged"};
}

/// A training, as far as it has got. One that resumes another is a run of its own, and holds the
/// earlier steps and scores too.
struct TrainRun {
    RunId id = 0;
    /// With the model's commit, absolute paths and the thread count filled in.
    TrainRequest request;
    RunStatus status = RunStatus::Running;
    std::string summary; ///< The result or the error, in one line.
    std::string dataTitle;
    std::int64_t pairs = 0;
    std::int64_t totalSteps = 0;
    std::int64_t resumedSteps = 0;
    std::vector<StepLosses> steps;
    std::vector<CheckpointScores> scores;
    /// Of the trained model; empty until it is written.
    std::string fingerprint;
    std::optional<TrainingClosure> closure{};

    bool operator==(const TrainRun&) const = default;
};

} // namespace headway
