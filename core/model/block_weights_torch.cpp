#include "core/model/block_weights_torch.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/memory_limits.h"
#include "core/model/model_size.h"

#include <ATen/ops/cat.h>

namespace headway {
namespace {

/// A state dict of transformers 5 calls every decoder's head lm_head, GPT-NeoX's too.
std::string outputHeadName(const ModelSpec& spec, const Checkpoint& checkpoint) {
    const std::string own = spec.names.outputHead + ".weight";
    const std::string usual = "lm_head.weight";
    return !spec.encoder && !checkpoint.has(own) && checkpoint.has(usual) ? usual : own;
}

} // namespace

at::Tensor WeightReader::tensor(const std::string& name, const Shape& shape) const {
    at::Tensor values = checkpoint.read(name, shape).to(placement.device, at::kFloat);
    if (placement.trainable) {
        parameters.tensors.push_back(values);
        parameters.stored[name] = values.detach();
    }
    return values;
}

NormWeights WeightReader::norm(const std::string& name, int width) const {
    const Shape shape{width > 0 ? width : spec.hidden};
    NormWeights weights{.gain = tensor(name + ".weight", shape)};
    if (spec.normWeightOffset != 0) {
        weights.gain.add_(spec.normWeightOffset);
    }
    if (spec.norm == NormKind::Layer) {
        weights.bias = tensor(name + ".bias", shape);
    }
    return weights;
}

Linear WeightReader::linear(const std::string& stem, const std::vector<std::string>& names,
                            std::int64_t out, std::int64_t in, bool hasBias) const {
    std::vector<at::Tensor> weights;
    std::vector<at::Tensor> biases;
    for (const std::string& name : names) {
        const std::string weightName = concat(stem, name, ".weight");
        weights.push_back(spec.names.transposed ? checkpoint.read(weightName, {in, -1}).t()
                                                : checkpoint.read(weightName, {-1, in}));
        if (hasBias) {
            biases.push_back(
                checkpoint.read(concat(stem, name, ".bias"), {weights.back().size(0)}));
        }
    }
    const at::Tensor weight = weights.size() == 1 ? weights.front() : at::cat(weights);
    if (weight.size(0) != out) {
        throw InputError(concat("The weights ", stem, join(names, " + "), " have ", weight.size(0),
                                " outputs, but config.json implies ", out, "."),
                         "Check that config.json and the weights belong to one model.");
    }
    Linear joined(weight, hasBias ? std::optional(at::cat(biases)) : std::nullopt, placement);
    if (!placement.trainable) {
        return joined;
    }
    const auto gather = [&](const at::Tensor& whole, const char* suffix) {
        parameters.tensors.push_back(whole);
        std::int64_t row = 0;
        for (std::size_t i = 0; i < names.size(); ++i) {
            const at::Tensor part = whole.detach().narrow(0, row, weights[i].size(0));
            parameters.stored[stem + names[i] + suffix] = spec.names.transposed ? part.t() : part;
            row += part.size(0);
        }
    };
    gather(joined.weight(), ".weight");
    if (hasBias) {
        gather(*joined.bias(), ".bias");
    }
    return joined;
}

BlockWeights WeightReader::block(int layer) const {
    // The last block's passing copies left holes in the heap, which would add up.
    returnFreedMemory();
    const WeightNames& names = spec.names;
    const std::string stem = concat(names.blocks, layer, ".");
    const std::int64_t width = spec.grid.width;
    const auto ifNamed = [&](const std::string& name, int size) {
        return name.empty() ? std::nullopt : std::optional(norm(stem + name, size));
    };
    return {
        norm(stem + names.attentionNorm),
        linear(stem, names.queryKeyValue, queryKeyValueWidth(spec), spec.hidden,
               spec.attentionBias),
        linear(stem, {names.attentionOutput}, spec.hidden, spec.grid.heads * width,
               spec.attentionBias && !spec.plainAttentionOutput),
        norm(stem + names.mlpNorm),
        linear(stem, names.mlpInput, mlpInputWidth(spec), spec.hidden, spec.mlpBias),
        linear(stem, {names.mlpOutput}, spec.hidden, spec.mlpWidth, spec.mlpBias),
        ifNamed(names.queryNorm, spec.grid.width),
        ifNamed(names.keyNorm, spec.grid.width),
        ifNamed(names.attentionOutputNorm, spec.hidden),
        ifNamed(names.mlpOutputNorm, spec.hidden),
    };
}

at::Tensor WeightReader::tokens() const {
    const std::string tokensName = spec.names.tokens + ".weight";
    const std::string headName = outputHeadName(spec, checkpoint);
    // Of two tied tables a checkpoint may hold either, or both.
    const bool headOnly =
        spec.tiedEmbeddings && !checkpoint.has(tokensName) && checkpoint.has(headName);
    const std::string& name = headOnly ? headName : tokensName;
    const Shape table{spec.vocabulary, spec.hidden};
    return placement.trainable ? tensor(name, table)
                               : checkpoint.read(name, table).to(placement.device);
}

bool WeightReader::headIsTokens() const {
    return spec.tiedEmbeddings && !(checkpoint.has(outputHeadName(spec, checkpoint)) &&
                                    checkpoint.has(spec.names.tokens + ".weight"));
}

Linear WeightReader::outputHead(const at::Tensor& tokens,
                                const std::optional<at::Tensor>& bias) const {
    const std::string name = outputHeadName(spec, checkpoint);
    const Placement exact = placement.forOutputHead();
    if (!spec.tiedEmbeddings && placement.trainable) {
        return {tensor(name, tokens.sizes().vec()), bias, exact};
    }
    const bool stored = !spec.tiedEmbeddings || checkpoint.has(name);
    const at::Tensor head = stored ? checkpoint.read(name, tokens.sizes().vec()) : tokens;
    if (!placement.trainable) {
        return {head, bias, exact};
    }
    // In training the two must be one tensor.
    if (stored) {
        parameters.stored[name] = tokens.detach();
    }
    return {tokens, bias, exact};
}

} // namespace headway
