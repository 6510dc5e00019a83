#pragma once

namespace headway {

/// Of the supervised fine-tuning baseline.
struct TrainingRecipe {
    double share = 0.05; ///< Of all questions; at most the half that a fold may see.
    int epochs = 2;
    double learningRate = 2e-5;

    bool operator==(const TrainingRecipe&) const = default;
};

} // namespace headway
