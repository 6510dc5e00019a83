#include "core/model/families/config.h"

namespace headway {
namespace {

// Fallbacks are those of transformers' Qwen2Config and Qwen3Config.
ModelSpec qwenSpec(const Config& config, std::optional<int> width) {
    ModelSpec spec = llamaLikeSpec(
        config, {.vocabulary = 151936, .context = 32768, .keyValueHeads = 32, .width = width});
    if (config.flag("use_sliding_window", false)) {
        const int first = config.index("max_window_layers", 28);
        readWindows(spec, config, [first](int layer) { return layer >= first; });
    }
    return spec;
}

} // namespace

ModelSpec qwen2Spec(const Config& config) {
    ModelSpec spec = qwenSpec(config, std::nullopt);
    spec.attentionBias = true;
    spec.plainAttentionOutput = true;
    return spec;
}

ModelSpec qwen3Spec(const Config& config) {
    ModelSpec spec = qwenSpec(config, 128);
    spec.attentionBias = config.flag("attention_bias", false);
    spec.names.queryNorm = "self_attn.q_norm";
    spec.names.keyNorm = "self_attn.k_norm";
    return spec;
}

} // namespace headway
