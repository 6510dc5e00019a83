#pragma once

#include "core/model/checkpoint_torch.h"
#include "core/model/decoder.h"
#include "core/model/linear_torch.h"
#include "core/model/pointwise_torch.h"

#include <vector>

namespace headway {

struct BlockWeights {
    NormWeights attentionNorm;
    Linear queryKeyValue;
    Linear attentionOutput;
    NormWeights mlpNorm;
    Linear mlpInput;
    Linear mlpOutput;
};

/// A PassResult that is still on its device. What no token asked for is undefined.
struct PassTensors {
    at::Tensor heads;
    at::Tensor logits;
    at::Tensor logProbabilities;
};

struct Decoder::Weights {
    /// Reads the tensors that the spec names, exactly as stored: nothing is folded or centred.
    Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
            const Progress& progress);

    /// One pass, under autograd if the weights are trainable; the cache must then be new, and
    /// hold these tokens alone. Defined in decoder.cpp.
    PassTensors run(const ModelSpec& spec, KvCache& cache, std::span<const PassToken> pass) const;

    /// Every tensor once, tied ones too. The weights must be trainable.
    std::vector<at::Tensor> parameters() const;
    /// Ends training, and readies the matrices for inference.
    void freeze(const Placement& placement);

    at::Device device;
    at::Tensor tokens;    ///< [V, D], in its stored type.
    at::Tensor positions; ///< [context, D]; undefined where positions are rotary.
    std::vector<BlockWeights> blocks;
    NormWeights finalNorm;
    Linear outputHead;
};

} // namespace headway
