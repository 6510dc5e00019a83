#include "core/model/encoder_weights_torch.h"

namespace headway {
namespace {

MaskedHead readHead(const WeightReader& read, const at::Tensor& tokens) {
    const ModelSpec& spec = read.spec;
    const EncoderSpec& names = *spec.encoder;
    // The bias is tied to the output layer's, and a checkpoint may hold either or both.
    const std::string twinName = spec.names.outputHead + ".bias";
    const bool hasTwin = read.checkpoint.has(twinName);
    const at::Tensor bias = read.tensor(hasTwin ? twinName : names.headBias, {spec.vocabulary});
    if (read.placement.trainable && read.checkpoint.has(names.headBias)) {
        read.parameters.stored[names.headBias] = bias.detach();
    }
    return {read.linear("", {names.headDense}, spec.hidden, spec.hidden, true),
            read.norm(names.headNorm), read.outputHead(tokens, bias)};
}

} // namespace

Encoder::Weights::Weights(const ModelSpec& spec, Checkpoint& checkpoint, const Placement& placement,
                          bool wantsHead, const Progress& progress)
    : device(placement.device) {
    const WeightReader read{spec, checkpoint, placement, parameters};
    const EncoderSpec& encoder = *spec.encoder;
    const auto report = [&](int done) {
        progress.step({"Loading the model", done, spec.grid.layers + 1});
    };
    report(0);

    tokens = read.tokens();
    if (wantsHead && checkpoint.has(encoder.headDense + ".weight")) {
        head = readHead(read, tokens);
    }
    positions = read.tensor(spec.names.positions + ".weight",
                            {encoder.firstPosition + spec.context, spec.hidden});
    if (encoder.segments > 0) {
        segments = read.tensor(encoder.segmentsName + ".weight", {encoder.segments, spec.hidden});
    }
    embeddingNorm = read.norm(encoder.embeddingNorm);
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        report(layer + 1);
        blocks.push_back(read.block(layer));
    }
    if (checkpoint.has(removedDirectionsName)) {
        removed = checkpoint.read(removedDirectionsName, {-1, spec.hidden}).to(device, at::kFloat);
    }
}

at::Tensor projectOut(const at::Tensor& x, const at::Tensor& directions) {
    return directions.defined() ? x.sub(x.mm(directions.t()).mm(directions)) : x;
}

} // namespace headway
