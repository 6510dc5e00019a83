#include "core/export/residual_shift.h"

#include "core/base/format.h"
#include "core/model/capture.h"
#include "core/model/checkpoint_torch.h"
#include "core/model/tensors_torch.h"

#include <algorithm>

namespace headway {
namespace {

at::Tensor readInBlock(Checkpoint& checkpoint, const ModelSpec& spec, int layer,
                       const std::string& name) {
    return checkpoint.read(concat(spec.names.blocks, layer, ".", name)).to(at::kFloat);
}

/// [D, H·d]
at::Tensor outputMatrix(Checkpoint& checkpoint, const ModelSpec& spec, int layer) {
    const at::Tensor stored =
        readInBlock(checkpoint, spec, layer, spec.names.attentionOutput + ".weight");
    return spec.names.transposed ? stored.t() : stored;
}

} // namespace

bool isZero(std::span<const float> values) {
    return std::ranges::all_of(values, [](float value) { return value == 0; });
}

Array projectedShift(const ModelSpec& spec, const std::vector<Path>& weights, const Array& shift,
                     const Progress& progress) {
    Checkpoint checkpoint(weights, spec.names.prefix);
    Array added = Array::zeros({spec.grid.layers, spec.hidden});
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        progress.step({"Projecting the shift", layer, spec.grid.layers});
        if (!isZero(shift.row(layer))) {
            viewOf(added)[layer].copy_(
                outputMatrix(checkpoint, spec, layer).mv(viewOf(shift)[layer].flatten()));
        }
    }
    return added;
}

Array outputBiases(const ModelSpec& spec, const std::vector<Path>& weights) {
    Checkpoint checkpoint(weights, spec.names.prefix);
    Array biases = Array::zeros({spec.grid.layers, spec.hidden});
    for (int layer = 0; hasOutputBias(spec) && layer < spec.grid.layers; ++layer) {
        viewOf(biases)[layer].copy_(
            readInBlock(checkpoint, spec, layer, spec.names.attentionOutput + ".bias"));
    }
    return biases;
}

Array meanNormedShift(const Decoder& decoder, const std::vector<Path>& weights, const Array& shift,
                      const std::vector<TokenIds>& documents, const Progress& progress) {
    const ModelSpec& spec = decoder.spec();
    Checkpoint checkpoint(weights, spec.names.prefix);
    const Array biases = outputBiases(spec, weights);
    const Array added = projectedShift(spec, weights, shift, progress);
    const auto unitScale = [&](const at::Tensor& x) {
        return x.mul(x.square().mean(1, true).add(spec.normEpsilon).rsqrt());
    };

    Array mean = Array::zeros(added.shape);
    std::int64_t tokens = 0;
    for (std::int64_t i = 0; i < std::ssize(documents); ++i) {
        progress.step({"Averaging the shift", i, std::ssize(documents)});
        const Array heads = captureText(decoder, documents[i], &shift, 0, {}).heads;
        tokens += heads.shape[0];
        for (int layer = 0; layer < spec.grid.layers; ++layer) {
            if (isZero(shift.row(layer))) {
                continue;
            }
            const at::Tensor steered = viewOf(heads)
                                           .select(1, layer)
                                           .flatten(1)
                                           .mm(outputMatrix(checkpoint, spec, layer).t())
                                           .add(viewOf(biases)[layer]);
            const at::Tensor gain =
                readInBlock(checkpoint, spec, layer, spec.names.attentionOutputNorm + ".weight")
                    .add(spec.normWeightOffset);
            const at::Tensor plain = steered.sub(viewOf(added)[layer]);
            viewOf(mean)[layer].add_(unitScale(steered).sub(unitScale(plain)).sum(0).mul(gain));
        }
    }
    viewOf(mean).div_(tokens);
    return mean;
}

double roundingShare(const Array& biases, const Array& added, const std::string& dtype) {
    if ((dtype != "F16" && dtype != "BF16") || isZero(added.values)) {
        return 0;
    }
    const at::Tensor exact = viewOf(biases);
    const at::Tensor rounded = exact.to(dtype == "F16" ? at::kHalf : at::kBFloat16).to(at::kFloat);
    return rounded.sub(exact).norm().item<double>() / viewOf(added).norm().item<double>();
}

} // namespace headway
