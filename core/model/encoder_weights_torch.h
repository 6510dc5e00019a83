#pragma once

#include "core/model/block_weights_torch.h"
#include "core/model/encoder_model.h"

namespace headway {

struct MaskedHead {
    Linear dense;
    NormWeights norm;
    Linear output;
};

struct EncoderPass {
    /// Neighbours of one length attend as one batch.
    std::span<const TokenIds> texts;
    /// One for each text, from which its dropout is drawn. Empty for no dropout.
    std::span<const std::uint64_t> dropoutKeys{};
    /// If set, the tokens whose final state is wanted; the last block skips the others.
    std::optional<std::vector<std::int64_t>> outputRows{};
    /// If set, the layers above this one are not run.
    std::optional<int> lastLayer{};
    /// If set, called with each layer's heads [N, H·d] and state [N, D].
    std::function<void(int layer, const at::Tensor& heads, const at::Tensor& state)> onLayer{};
};

struct Encoder::Weights {
    /// The masked-LM head is read if it is wanted and the checkpoint has one.
    Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
            bool wantsHead, const Progress& progress);

    /// The final states, under autograd if the weights are trainable. Defined in encoder.cpp, as
    /// is the next.
    at::Tensor run(const ModelSpec& spec, const EncoderPass& pass) const;
    /// [n, D] to [n, V].
    at::Tensor maskedLogits(const ModelSpec& spec, const at::Tensor& states) const;

    at::Device device;
    at::Tensor tokens;    ///< [V, D], in its stored type.
    at::Tensor positions; ///< [first position + context, D]
    at::Tensor segments;  ///< [segments, D]; undefined if the family has none.
    NormWeights embeddingNorm;
    std::vector<BlockWeights> blocks;
    std::optional<MaskedHead> head;
    Parameters parameters; ///< Empty unless the weights are trainable.
};

/// A loaded model's files, opened again.
Checkpoint reopenCheckpoint(const EncoderModel& model, const Progress& progress);

/// `model` with the weights that `checkpoint` gives, in the precision of `compute`.
EncoderModelPtr withWeights(const EncoderModel& model, Checkpoint& checkpoint,
                            const Compute& compute, bool wantsHead, const Progress& progress);

} // namespace headway
