#pragma once

#include <cstdint>

namespace headway {

/// All that decides a fine-tuning's result, besides the model, the rows, the precision and the
/// seed.
struct TuningRecipe {
    /// Whether only the new head is trained.
    bool frozen = false;
    /// At its peak; 0 for 2e-5, or 1e-3 if frozen. It falls linearly to 0.
    double learningRate = 0;
    double warmup = 0; ///< The share of the steps over which it first rises.
    int epochs = 3;    ///< 0 stands for a ready classifier, which is not trained.
    int batch = 32;
    int maxTokens = 128; ///< Of a text or a pair. The longer side loses its end.
    /// If not 0, only a seeded sample of so many rows is trained on.
    int rows = 0;

    bool operator==(const TuningRecipe&) const = default;

    double peakRate() const;
    std::int64_t stepsPerEpoch(std::int64_t trainRows) const;
    /// Throws InputError for values that are out of range.
    void check() const;
};

/// What a fine-tuning will take, known before it starts.
struct TuningCost {
    std::int64_t trainRows = 0;
    std::int64_t selectRows = 0; ///< 0 for one epoch, which leaves nothing to choose.
    std::int64_t cutRows = 0;    ///< Training rows that lose tokens to the recipe's limit.
    std::int64_t steps = 0;
    /// On this machine as busy as it is now, from a short timed pass.
    double seconds = 0;
    double secondsPerScoredRow = 0;

    bool operator==(const TuningCost&) const = default;
};

} // namespace headway
