#include "core/debias/recipe.h"

#include "core/base/settings.h"

#include <algorithm>

namespace headway {

MabelRecipe MabelRecipe::as(TrainingPreset preset) const {
    MabelRecipe recipe = *this;
    recipe.contrastive = preset != TrainingPreset::Cda;
    recipe.alignment = preset == TrainingPreset::Mabel;
    recipe.swaps = recipe.mlm = preset != TrainingPreset::SimCse;
    recipe.lambda = preset == TrainingPreset::Cda ? 1 : lambda;
    return recipe;
}

std::optional<TrainingPreset> MabelRecipe::preset() const {
    for (const auto each : {TrainingPreset::Mabel, TrainingPreset::SimCse, TrainingPreset::Cda}) {
        if (*this == as(each)) {
            return each;
        }
    }
    return std::nullopt;
}

std::int64_t MabelRecipe::steps(std::size_t pairs) const {
    const std::int64_t all = epochs * ((static_cast<std::int64_t>(pairs) + batch - 1) / batch);
    return maxSteps > 0 ? std::min<std::int64_t>(all, maxSteps) : all;
}

void MabelRecipe::check() const {
    requireSetting(alpha >= 0 && alpha <= 1, "The weight of alignment, α,", alpha, "from 0 to 1");
    requireSetting(lambda >= 0, "The weight of MLM, λ,", lambda, "of 0 or more");
    requireSetting(temperature > 0, "The temperature", temperature, "above 0");
    requireSetting(learningRate > 0, "The learning rate", learningRate, "above 0");
    requireSetting(epochs >= 1, "The number of epochs", epochs, "of 1 or more");
    requireSetting(batch >= 1, "The batch size", batch, "of 1 or more");
    requireSetting(maxTokens >= 3, "The limit on a sentence's tokens", maxTokens, "of 3 or more");
    requireSetting(maxSteps >= 0, "The limit on steps", maxSteps, "of 1 or more, or 0 for none");
    if (!contrastive && !alignment && !mlm) {
        throw InputError("All three losses are switched off.", "Switch at least one on.");
    }
    if (alignment && !swaps) {
        throw InputError("The alignment loss compares each pair with its swapped copy, and "
                         "swapping is switched off.",
                         "Switch swapping on, or the alignment loss off.");
    }
    if (contrastive && !swaps && batch < 2) {
        throw InputError("A batch of one unswapped pair gives the contrastive loss nothing to "
                         "choose from.",
                         "Choose a batch size of 2 or more.");
    }
}

} // namespace headway
