#include "core/tune/recipe.h"

#include "core/base/settings.h"

namespace headway {

double TuningRecipe::peakRate() const {
    const double usual = frozen ? 1e-3 : 2e-5;
    return learningRate > 0 ? learningRate : usual;
}

std::int64_t TuningRecipe::stepsPerEpoch(std::int64_t trainRows) const {
    return (trainRows + batch - 1) / batch;
}

void TuningRecipe::check() const {
    requireSetting(learningRate >= 0, "The learning rate", learningRate, "above 0");
    requireSetting(warmup >= 0 && warmup < 1, "The share of warm-up steps", warmup,
                   "from 0 to below 1");
    requireSetting(epochs >= 0, "The number of epochs", epochs,
                   "of 1 or more, or 0 for a ready classifier");
    requireSetting(batch >= 1, "The batch size", batch, "of 1 or more");
    requireSetting(maxTokens >= 6, "The limit on a row's tokens", maxTokens, "of 6 or more");
    requireSetting(rows >= 0, "The row budget", rows, "of 1 or more, or 0 for all rows");
}

} // namespace headway
