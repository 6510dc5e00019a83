#include "core/model/decoder_weights_torch.h"

namespace headway {

Decoder::Weights::Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
                          const Progress& progress)
    : device(placement.device) {
    const WeightReader read{spec, checkpoint, placement, parameters};
    const WeightNames& names = spec.names;
    const auto report = [&](int done) {
        progress.step({"Loading the model", done, spec.grid.layers + 1});
    };
    report(0);

    // The largest matrix comes first, while its passing copies have the memory to themselves.
    tokens = read.tokens();
    outputHead = read.outputHead(tokens, std::nullopt);
    if (read.headIsTokens() && outputHead.keeps(tokens)) {
        tokens.reset();
    }
    if (!names.positions.empty()) {
        positions = read.tensor(names.positions + ".weight", {spec.context, spec.hidden});
    }
    finalNorm = read.norm(names.finalNorm);
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        report(layer + 1);
        blocks.push_back(read.block(layer));
    }
}

void Decoder::Weights::freeze(const Placement& placement) {
    for (const at::Tensor& parameter : std::exchange(parameters, {}).tensors) {
        parameter.mutable_grad().reset();
        parameter.requires_grad_(false);
    }
    outputHead = {outputHead.weight(), outputHead.bias(), placement.forOutputHead()};
    for (BlockWeights& block : blocks) {
        for (Linear* linear :
             {&block.queryKeyValue, &block.attentionOutput, &block.mlpInput, &block.mlpOutput}) {
            *linear = {linear->weight(), linear->bias(), placement};
        }
    }
}

} // namespace headway
