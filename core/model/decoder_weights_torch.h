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

struct Decoder::Weights {
    /// Reads the tensors that the spec names, exactly as stored: nothing is folded or centred.
    Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
            const Progress& progress);

    at::Device device;
    at::Tensor tokens;    ///< [V, D], in its stored type.
    at::Tensor positions; ///< [context, D]; undefined where positions are rotary.
    std::vector<BlockWeights> blocks;
    NormWeights finalNorm;
    Linear outputHead;
};

} // namespace headway
