#include "core/model/families/config.h"

#include <cmath>

namespace headway {

// Fallbacks are those of transformers' Gemma2Config.
ModelSpec gemma2Spec(const Config& config) {
    config.refuseIfSet("use_bidirectional_attention");
    ModelSpec spec = llamaLikeSpec(config, {.vocabulary = 256000,
                                            .context = 8192,
                                            .keyValueHeads = 4,
                                            .width = 256,
                                            .tiedEmbeddings = true,
                                            .activationKey = "hidden_activation",
                                            .activation = "gelu_pytorch_tanh"});
    spec.attentionBias = config.flag("attention_bias", false);
    spec.attentionScale.assign(
        spec.grid.layers,
        static_cast<float>(1 / std::sqrt(config.positive("query_pre_attn_scalar", 256))));
    readWindows(spec, config, [](int layer) { return layer % 2 == 0; });
    spec.embeddingScale = static_cast<float>(std::sqrt(spec.hidden));
    spec.normWeightOffset = 1;
    const auto cap = [&](const char* key, double fallback) {
        return config.isNull(key) ? 0.0F : static_cast<float>(config.positive(key, fallback));
    };
    spec.attentionCap = cap("attn_logit_softcapping", 50);
    spec.logitCap = cap("final_logit_softcapping", 30);

    spec.names.attentionOutputNorm = "post_attention_layernorm";
    spec.names.mlpNorm = "pre_feedforward_layernorm";
    spec.names.mlpOutputNorm = "post_feedforward_layernorm";
    return spec;
}

} // namespace headway
