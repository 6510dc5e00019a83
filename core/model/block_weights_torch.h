#pragma once

#include "core/model/checkpoint_torch.h"
#include "core/model/linear_torch.h"
#include "core/model/pointwise_torch.h"

#include <map>

namespace headway {

/// The same in a decoder and an encoder, which differ in where they apply the norms.
struct BlockWeights {
    NormWeights attentionNorm;
    Linear queryKeyValue;
    Linear attentionOutput;
    NormWeights mlpNorm;
    Linear mlpInput;
    Linear mlpOutput;
    /// Only some decoders have these.
    std::optional<NormWeights> queryNorm;
    std::optional<NormWeights> keyNorm;
    std::optional<NormWeights> attentionOutputNorm;
    std::optional<NormWeights> mlpOutputNorm;
};

/// What training changes in a model.
struct Parameters {
    /// Every tensor once, tied ones too.
    std::vector<at::Tensor> tensors;
    /// Views of them, by their names in the checkpoint.
    std::map<std::string, at::Tensor> stored;
};

/// Reads the parts of a model exactly as stored: nothing is folded or centred.
struct WeightReader {
    const ModelSpec& spec;
    Checkpoint& checkpoint;
    const Placement& placement;
    /// Gathers what is read, if the placement is trainable.
    Parameters& parameters;

    /// In float32, on the device.
    at::Tensor tensor(const std::string& name, const Shape& shape) const;
    /// Its gain includes the spec's offset. A width of 0 stands for the hidden size.
    NormWeights norm(const std::string& name, int width = 0) const;
    /// The named matrices, joined into one of shape [out, in].
    Linear linear(const std::string& stem, const std::vector<std::string>& names, std::int64_t out,
                  std::int64_t in, bool hasBias) const;
    BlockWeights block(int layer) const;

    /// The table of tokens [V, D], in its stored type unless it is trainable.
    at::Tensor tokens() const;
    /// Whether the checkpoint has one table for the tokens and the output head.
    bool headIsTokens() const;
    Linear outputHead(const at::Tensor& tokens, const std::optional<at::Tensor>& bias) const;
};

} // namespace headway
