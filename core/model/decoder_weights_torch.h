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
