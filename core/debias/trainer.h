#pragma once

#include "core/debias/any_trainer.h"
#include "core/debias/batches.h"

#include <map>

namespace headway {

/// The two new layers on the [CLS] state, [D, D] each. Their biases start at 0.
struct Projection {
    Array first;
    Array second;

    /// As BERT starts its own layers.
    static Projection random(int width, std::uint64_t seed);
};

/// A copy of an encoder under MABEL's losses, one batch at a time.
class MabelTrainer : public Trainer {
public:
    /// Reads the weights of `base` again; it must outlive the trainer. `passTokens` is as in
    /// TrainingPlan.
    MabelTrainer(const EncoderModel& base, const MabelRecipe& recipe, const Projection& projection,
                 int passTokens, const Progress& progress);
    ~MabelTrainer() override;
    MabelTrainer(const MabelTrainer&) = delete;
    MabelTrainer& operator=(const MabelTrainer&) = delete;

    /// Of the float32 weights.
    static std::int64_t weightBytes(const ModelSpec& spec);
    /// For the weights, their gradients, the optimiser's moments and one pass.
    static std::int64_t bytesNeeded(const ModelSpec& spec, int passTokens);

    /// Works out the batch's losses and their gradients, and changes no weight. `pause` is called
    /// between layers, and may throw.
    StepLosses differentiate(const MabelBatch& batch, const std::function<void()>& pause);
    /// Of the last batch, by the names in the checkpoint; 0 where the losses do not reach.
    std::map<std::string, Array> gradients() const;

    double update(double learningRate) override;
    void save(const Path& file, const std::string& note) const override;
    std::string restore(const Path& file) override;

    /// A copy of the weights as they are now, for inference in float32.
    EncoderModelPtr model(const Progress& progress) const;
    /// Writes them under the base's names, with its tensors that training does not use.
    void writeWeights(const Path& file, const Progress& progress) const override;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace headway
