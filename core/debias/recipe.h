#pragma once

#include <array>
#include <cstdint>
#include <optional>

namespace headway {

/// MABEL's released code and its paper state different losses: see docs/debiasing.md.
enum class LossRecipe { Released, Paper };
constexpr auto enumNames(LossRecipe /*tag*/) {
    return std::array{"released", "paper"};
}

enum class TrainingPreset { Mabel, SimCse, Cda };
constexpr auto enumNames(TrainingPreset /*tag*/) {
    return std::array{"mabel", "simcse", "cda"};
}

/// All that decides a training's result, besides the model, the pairs, the precision and the seed.
struct MabelRecipe {
    LossRecipe losses = LossRecipe::Released;
    /// Whether each pair's swapped copy is trained on too. Alignment needs it.
    bool swaps = true;
    bool contrastive = true;
    bool alignment = true;
    bool mlm = true;
    double alpha = 0.05; ///< The weight of alignment.
    double lambda = 0.1; ///< The weight of MLM.
    double temperature = 0.05;

    double learningRate = 5e-5; ///< At the start; it falls linearly to 0.
    int epochs = 2;
    int batch = 32;      ///< Pairs in a step.
    int maxTokens = 128; ///< Longer sentences lose their end.
    /// If not 0, training ends after this many steps, and the learning rate reaches 0 there.
    int maxSteps = 0;

    bool operator==(const MabelRecipe&) const = default;

    /// With the preset's switches, and the rest as it is, except that CDA's one loss has weight 1.
    MabelRecipe as(TrainingPreset preset) const;
    /// The preset that would leave it as it is, if there is one.
    std::optional<TrainingPreset> preset() const;
    std::int64_t steps(std::size_t pairs) const;
    /// Throws InputError for values that are out of range or contradict each other.
    void check() const;
};

/// One optimiser step. The losses are unweighted, and from before the step; one that is switched
/// off is empty, as MLM is in a batch with no token picked.
struct StepLosses {
    std::int64_t step = 0; ///< From 1.
    double total = 0;
    std::optional<double> contrastive;
    std::optional<double> alignment;
    std::optional<double> mlm;
    double gradientNorm = 0; ///< Before it is capped.
    double learningRate = 0;
    /// In fine-tuning, the score on the selecting rows after this step, if it was taken.
    std::optional<double> selectScore{};

    bool operator==(const StepLosses&) const = default;
};

} // namespace headway
