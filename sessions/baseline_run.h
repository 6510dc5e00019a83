#pragma once

#include "core/debias/projection_recipe.h"
#include "core/debias/training_pairs.h"
#include "core/hub/model_list.h"
#include "sessions/results.h"

namespace headway {

/// For Sent-Debias or INLP. CDA is a TrainRequest with its preset.
struct BaselineRequest {
    ModelChoice model{defaultEncoder};
    PairChoice pairs;
    ProjectionRecipe recipe;
    std::uint64_t seed = 0;
    std::string out; ///< The folder for the new model.

    bool operator==(const BaselineRequest&) const = default;
};

struct BaselineRun {
    RunId id = 0;
    /// With the model's commit, absolute paths and the thread count filled in.
    BaselineRequest request;
    std::string dataTitle;
    ProjectionFindings findings;
    std::string fingerprint; ///< Of the new model.

    bool operator==(const BaselineRun&) const = default;
};

/// What the window's Baselines page keeps. Its pairs are the Data page's.
struct BaselineControls : BaselineRequest {
    bool cda = false; ///< Chosen in place of the request's method.

    bool operator==(const BaselineControls&) const = default;
};

} // namespace headway
