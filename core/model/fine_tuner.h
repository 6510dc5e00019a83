#pragma once

#include "core/model/continuations.h"
#include "core/model/language_model.h"

namespace headway {

/// Trains every weight of a copy of a model, in float32 and without dropout, by AdamW with no
/// weight decay and the gradient's norm capped at 1.
class FineTuner {
public:
    /// Reads the model's weights again; it must outlive the tuner.
    FineTuner(const LanguageModel& model, const Progress& progress);
    ~FineTuner();
    FineTuner(const FineTuner&) = delete;
    FineTuner& operator=(const FineTuner&) = delete;

    /// For the weights, their gradients and the optimiser's two moments.
    static std::int64_t bytesNeeded(const ModelSpec& spec);

    /// One step on the mean cross-entropy of the texts' tokens from `first` on. Returns that loss,
    /// from before the step. Throws Error if it is not finite.
    double step(const std::vector<Continuation>& texts, double learningRate);
    /// The trained model, in the original's precision. No step may follow.
    LanguageModel finish();

private:
    struct State;
    const LanguageModel& m_model;
    std::unique_ptr<State> m_state;
};

} // namespace headway
