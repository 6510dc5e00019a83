#pragma once

#include "core/model/adamw_torch.h"
#include "core/model/encoder_weights_torch.h"

namespace headway {

/// An encoder's weights in training, with their optimiser: what any objective needs.
class TrainedEncoder {
public:
    /// `others` are parameters of the objective's own. `base` must outlive this.
    TrainedEncoder(const EncoderModel& base, const std::vector<at::Tensor>& others,
                   const Progress& progress);

    const ModelSpec& spec() const { return m_base.spec(); }
    const Encoder::Weights& weights() const { return m_weights; }
    AdamW& optimiser() { return m_optimiser; }

    /// See MabelTrainer for these.
    std::map<std::string, Array> gradients() const;
    void save(const Path& file, const std::string& note) const;
    std::string restore(const Path& file);
    EncoderModelPtr model(const Progress& progress) const;
    void writeWeights(const Path& file, const Progress& progress) const;

private:
    const EncoderModel& m_base;
    Encoder::Weights m_weights;
    AdamW m_optimiser;
};

} // namespace headway
