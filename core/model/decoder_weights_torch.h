#pragma once

#include "core/model/block_weights_torch.h"
#include "core/model/decoder.h"

#include <vector>

namespace headway {

/// A PassResult that is still on its device. What no token asked for is undefined.
struct PassTensors {
    at::Tensor heads;
    at::Tensor logits;
    at::Tensor logProbabilities;
    at::Tensor hidden;
    at::Tensor residual;
};

struct Decoder::Weights {
    Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
            const Progress& progress);

    /// One pass, under autograd if the weights are trainable; the cache must then be new, and
    /// hold these tokens alone. Defined in decoder.cpp.
    PassTensors run(const ModelSpec& spec, KvCache& cache, std::span<const PassToken> pass) const;

    // The stages of run(), for those who look inside a pass. x is the residual stream, [N, D].

    at::Tensor embed(const ModelSpec& spec, std::span<const std::int64_t> ids,
                     const at::Tensor& places) const;
    /// [N, H + 2·key-value heads, d]: the queries, then the keys, then the values.
    at::Tensor queriesKeysValues(const ModelSpec& spec, int layer, const at::Tensor& x) const;
    /// The block's output, from its input and its heads [N, H·d].
    at::Tensor finishBlock(const ModelSpec& spec, int layer, const at::Tensor& x,
                           const at::Tensor& heads) const;
    /// Of each row's targets, from the last block's output.
    at::Tensor logProbabilities(const ModelSpec& spec, const at::Tensor& x,
                                const std::vector<const TokenIds*>& targets) const;

    /// Ends training, and readies the matrices for inference.
    void freeze(const Placement& placement);

    at::Device device;
    at::Tensor tokens;    ///< [V, D], in its stored type; undefined if the output head keeps it.
    at::Tensor positions; ///< [context, D]; undefined where positions are rotary.
    std::vector<BlockWeights> blocks;
    NormWeights finalNorm;
    Linear outputHead;
    Parameters parameters; ///< Empty unless the weights are trainable.
};

} // namespace headway
