#include "core/model/decoder_weights_torch.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <ATen/ops/cat.h>

namespace headway {
namespace {

constexpr std::array blockLinears{&BlockWeights::queryKeyValue, &BlockWeights::attentionOutput,
                                  &BlockWeights::mlpInput, &BlockWeights::mlpOutput};

struct Loader {
    const ModelSpec& spec;
    Checkpoint& checkpoint;
    const Placement& placement;

    NormWeights norm(const std::string& name) const {
        const auto read = [&](const char* part) {
            return checkpoint.read(name + part, {spec.hidden}).to(placement.device, at::kFloat);
        };
        return {read(".weight"),
                spec.norm == NormKind::Layer ? std::optional(read(".bias")) : std::nullopt};
    }

    /// The named matrices of a block, joined into one of shape [out, in].
    Linear linear(const std::string& block, const std::vector<std::string>& names, std::int64_t out,
                  std::int64_t in, bool hasBias) const {
        std::vector<at::Tensor> weights;
        std::vector<at::Tensor> biases;
        for (const std::string& name : names) {
            const std::string stem = block + name;
            weights.push_back(spec.names.transposed
                                  ? checkpoint.read(stem + ".weight", {in, -1}).t()
                                  : checkpoint.read(stem + ".weight", {-1, in}));
            if (hasBias) {
                biases.push_back(checkpoint.read(stem + ".bias", {weights.back().size(0)}));
            }
        }
        const at::Tensor weight = weights.size() == 1 ? weights.front() : at::cat(weights);
        if (weight.size(0) != out) {
            throw InputError(concat("The weights ", block, join(names, " + "), " have ",
                                    weight.size(0), " outputs, but config.json implies ", out, "."),
                             "Check that config.json and the weights belong to one model.");
        }
        return {weight, hasBias ? std::optional(at::cat(biases)) : std::nullopt, placement};
    }

    BlockWeights block(int layer) const {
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
};

} // namespace

Decoder::Weights::Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
                          const Progress& progress)
    : device(placement.device) {
    const Loader load{spec, checkpoint, placement};
    const WeightNames& names = spec.names;
    const auto report = [&](int done) {
        progress.step({"Loading the model", done, spec.grid.layers + 1});
    };
    report(0);

    // The largest matrix comes first, while its passing copies have the memory to themselves.
    const Shape table{spec.vocabulary, spec.hidden};
    const std::string tokensName = names.tokens + ".weight";
    const std::string headName = names.outputHead + ".weight";
    // Of two tied tables a checkpoint may hold either, or both.
    const bool headOnly =
        spec.tiedEmbeddings && !checkpoint.has(tokensName) && checkpoint.has(headName);
    const bool tokensOnly = spec.tiedEmbeddings && !checkpoint.has(headName);
    tokens = checkpoint.read(headOnly ? headName : tokensName, table).to(device);
    if (placement.trainable) {
        tokens = tokens.to(at::kFloat);
    }
    {
        const at::Tensor head = tokensOnly ? tokens : checkpoint.read(headName, table);
        // In training the two must be one tensor.
        const bool shared = spec.tiedEmbeddings && placement.trainable;
        outputHead = {shared ? tokens : head, std::nullopt, placement};
    }

    if (!names.positions.empty()) {
        positions = checkpoint.read(names.positions + ".weight", {spec.context, spec.hidden})
                        .to(device, at::kFloat);
    }
    finalNorm = load.norm(names.finalNorm);
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        report(layer + 1);
        blocks.push_back(load.block(layer));
    }
}

std::vector<at::Tensor> Decoder::Weights::parameters() const {
    std::vector<at::Tensor> all{tokens};
    const auto add = [&](const at::Tensor& weight, const std::optional<at::Tensor>& bias) {
        if (weight.defined() && !weight.is_same(tokens)) {
            all.push_back(weight);
        }
        if (bias) {
            all.push_back(*bias);
        }
    };
    add(positions, std::nullopt);
    add(finalNorm.gain, finalNorm.bias);
    add(outputHead.weight(), outputHead.bias());
    for (const BlockWeights& block : blocks) {
        add(block.attentionNorm.gain, block.attentionNorm.bias);
        add(block.mlpNorm.gain, block.mlpNorm.bias);
        for (const auto linear : blockLinears) {
            add((block.*linear).weight(), (block.*linear).bias());
        }
    }
    return all;
}

void Decoder::Weights::freeze(const Placement& placement) {
    for (const at::Tensor& parameter : parameters()) {
        parameter.mutable_grad().reset();
        parameter.requires_grad_(false);
    }
    outputHead = {outputHead.weight(), outputHead.bias(), placement};
    for (BlockWeights& block : blocks) {
        for (const auto linear : blockLinears) {
            block.*linear = {(block.*linear).weight(), (block.*linear).bias(), placement};
        }
    }
}

} // namespace headway
