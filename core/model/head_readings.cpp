#include "core/model/head_readings.h"

#include "core/model/attention_torch.h"
#include "core/model/decoder_weights_torch.h"
#include "core/model/encoder_weights_torch.h"

#include <ATen/ops/cat.h>
#include <c10/core/InferenceMode.h>

namespace headway {
namespace {

/// x·Wᵀ for one row, without the layer's bias.
at::Tensor withoutBias(const Linear& linear, const at::Tensor& x) {
    const at::Tensor both = linear(at::cat({x, x.mul(0)}));
    return both[0].sub(both[1]).unsqueeze(0);
}

/// The part of a norm that is linear.
at::Tensor withoutScale(const NormWeights& norm, const at::Tensor& x, const ModelSpec& spec) {
    return (spec.norm == NormKind::Layer ? x.sub(x.mean()) : x).mul(norm.gain);
}

} // namespace

Array attentionPattern(const Decoder& decoder, const TokenIds& text, HeadId head) {
    const c10::InferenceMode inference;
    const ModelSpec& spec = decoder.spec();
    spec.grid.require(head);
    const Decoder::Weights& weights = decoder.weights();
    KvCache cache;
    std::vector<std::int64_t> slots;
    for (Slot slot = noSlot; slots.size() < text.size(); slots.push_back(slot)) {
        slot = cache.add(slot);
    }
    const TreeAttention attention(spec, cache, slots, weights.device);
    const std::vector<std::int64_t> ids(text.begin(), text.end());
    at::Tensor x = weights.embed(spec, ids, attention.positions());
    for (int layer = 0;; ++layer) {
        const at::Tensor parts = weights.queriesKeysValues(spec, layer, x);
        const at::Tensor heads = attention(layer, parts);
        if (layer == head.layer) {
            return toArray(attention.pattern(head, parts));
        }
        x = weights.finishBlock(spec, layer, x, heads);
    }
}

Array attentionPattern(const Encoder& encoder, const TokenIds& text, HeadId head) {
    const c10::InferenceMode inference;
    encoder.spec().grid.require(head);
    Array pattern;
    EncoderPass pass{.texts = {&text, 1}, .lastLayer = head.layer};
    pass.onAttention = [&](int layer, const at::Tensor& weights) {
        if (layer == head.layer) {
            pattern = toArray(weights[0][head.head]);
        }
    };
    encoder.weights().run(encoder.spec(), pass);
    return pattern;
}

std::vector<float> directLogits(const Decoder& decoder, Site site, HeadId head,
                                std::span<const float> direction) {
    const c10::InferenceMode inference;
    const ModelSpec& spec = decoder.spec();
    const Decoder::Weights& weights = decoder.weights();
    const bool inHead = site == Site::Heads;
    Array row = Array::zeros({1, inHead ? spec.grid.heads * spec.grid.width : spec.hidden});
    std::ranges::copy(direction, row.values.begin() + head.head * std::ssize(direction));
    at::Tensor x = viewOf(row).to(weights.device);
    if (inHead) {
        const BlockWeights& block = weights.blocks.at(head.layer);
        x = withoutBias(block.attentionOutput, x);
        if (block.attentionOutputNorm) {
            x = withoutScale(*block.attentionOutputNorm, x, spec);
        }
    }
    return toArray(withoutBias(weights.outputHead, withoutScale(weights.finalNorm, x, spec)))
        .values;
}

} // namespace headway
