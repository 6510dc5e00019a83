#include "core/model/block_weights_torch.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <ATen/ops/cat.h>

namespace headway {

at::Tensor WeightReader::tensor(const std::string& name, const Shape& shape) const {
    at::Tensor values = checkpoint.read(name, shape).to(placement.device, at::kFloat);
    if (placement.trainable) {
        parameters.tensors.push_back(values);
        parameters.stored[name] = values.detach();
    }
    return values;
}

NormWeights WeightReader::norm(const std::string& name) const {
    NormWeights weights{.gain = tensor(name + ".weight", {spec.hidden})};
    if (spec.norm == NormKind::Layer) {
        weights.bias = tensor(name + ".bias", {spec.hidden});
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
    const WeightNames& names = spec.names;
    const std::string stem = concat(names.blocks, layer, ".");
    const std::int64_t width = spec.grid.width;
    return {
        norm(stem + names.attentionNorm),
        linear(stem, names.queryKeyValue, (spec.grid.heads + 2 * spec.keyValueHeads) * width,
               spec.hidden, spec.attentionBias),
        linear(stem, {names.attentionOutput}, spec.hidden, spec.grid.heads * width,
               spec.attentionBias),
        norm(stem + names.mlpNorm),
        linear(stem, names.mlpInput, spec.mlpWidth * std::ssize(names.mlpInput), spec.hidden,
               spec.mlpBias),
        linear(stem, {names.mlpOutput}, spec.hidden, spec.mlpWidth, spec.mlpBias),
    };
}

at::Tensor WeightReader::tokens() const {
    const std::string tokensName = spec.names.tokens + ".weight";
    const std::string headName = spec.names.outputHead + ".weight";
    // Of two tied tables a checkpoint may hold either, or both.
    const bool headOnly =
        spec.tiedEmbeddings && !checkpoint.has(tokensName) && checkpoint.has(headName);
    const std::string& name = headOnly ? headName : tokensName;
    const Shape table{spec.vocabulary, spec.hidden};
    return placement.trainable ? tensor(name, table)
                               : checkpoint.read(name, table).to(placement.device);
}

Linear WeightReader::outputHead(const at::Tensor& tokens,
                                const std::optional<at::Tensor>& bias) const {
    const std::string name = spec.names.outputHead + ".weight";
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
