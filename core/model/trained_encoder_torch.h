#pragma once

#include "core/base/kept_heap.h"
#include "core/model/adamw_torch.h"
#include "core/model/encoder_weights_torch.h"

namespace headway {

/// An encoder's weights in training, with their optimiser: what any objective needs.
class TrainedEncoder {
public:
    /// `others` are parameters of the objective's own; if `frozen`, only they are trained. `base`
    /// must outlive this. `passTokens` is as in TrainingPlan.
    TrainedEncoder(const EncoderModel& base, const std::vector<at::Tensor>& others, bool frozen,
                   int passTokens, const Progress& progress);

    /// See MabelTrainer for these two.
    static std::int64_t weightBytes(const ModelSpec& spec);
    static std::int64_t bytesNeeded(const ModelSpec& spec, int passTokens);

    const ModelSpec& spec() const { return m_base.spec(); }
    const Encoder::Weights& weights() const { return m_own ? *m_own : m_base.encoder.weights(); }
    AdamW& optimiser() { return m_optimiser; }
    /// The most tokens whose activations may be held at once.
    std::int64_t passTokens() const { return m_passTokens; }

    /// The final states. `pause` is called between layers, going forward and going back.
    at::Tensor run(EncoderPass pass, const std::function<void()>& pause) const;

    /// See MabelTrainer for these.
    std::map<std::string, Array> gradients() const;
    void save(const Path& file, const std::string& note) const;
    std::string restore(const Path& file);
    EncoderModelPtr model(const Progress& progress) const;
    void writeWeights(const Path& file, const Progress& progress) const;

    /// A tensor of the base's checkpoint, as it is now.
    at::Tensor current(Checkpoint& checkpoint, const std::string& name) const;

private:
    const EncoderModel& m_base;
    KeptHeap m_heap;
    std::int64_t m_passTokens;
    std::optional<Encoder::Weights> m_own; ///< Empty if frozen.
    AdamW m_optimiser;
};

/// Writes a model's weights in float32, as transformers expects them.
void writeModelWeights(std::map<std::string, at::Tensor> tensors, const Path& file);

} // namespace headway
