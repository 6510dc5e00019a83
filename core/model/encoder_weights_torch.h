#pragma once

#include "core/model/block_weights_torch.h"
#include "core/model/encoder_model.h"

namespace headway {

/// An optional tensor [k, D] with orthonormal rows. They are projected out of every final state.
inline constexpr const char* removedDirectionsName = "removed_directions";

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
    /// For each text, where its tokens of type 1 start. Empty if no text has any.
    std::span<const std::int64_t> secondStarts{};
    /// If set, the tokens whose final state is wanted; the last block skips the others.
    std::optional<std::vector<std::int64_t>> outputRows{};
    /// If set, the layers above this one are not run.
    std::optional<int> lastLayer{};
    /// If set, called with each layer's heads [N, H·d] and state [N, D].
    std::function<void(int layer, const at::Tensor& heads, const at::Tensor& state)> onLayer{};
    /// If set, called with each layer's attention [texts, H, T, T], once for each run of one
    /// length.
    std::function<void(int layer, const at::Tensor& weights)> onAttention{};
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
    at::Tensor removed;    ///< The removed directions, which are never trained; usually undefined.
    Parameters parameters; ///< Empty unless the weights are trainable.
};

/// x − (x·Vᵀ)·V, or x if `directions` is undefined. On the weight [out, D] of the layer that reads
/// the final states it has the same effect as on the states, so other tools need know nothing of
/// it.
at::Tensor projectOut(const at::Tensor& x, const at::Tensor& directions);

/// A loaded model's files, opened again.
Checkpoint reopenCheckpoint(const EncoderModel& model, const Progress& progress);

/// `model` with the weights that `checkpoint` gives, in the precision of `compute`.
EncoderModelPtr withWeights(const EncoderModel& model, Checkpoint& checkpoint,
                            const Compute& compute, bool wantsHead, const Progress& progress);

} // namespace headway
