#include "core/model/families/config.h"

#include "core/base/format.h"

#include <cmath>

namespace headway {

ModelSpec llamaLikeSpec(const Config& config, const LlamaFallbacks& fallbacks) {
    ModelSpec spec;
    spec.hidden = config.size("hidden_size");
    spec.grid.layers = config.size("num_hidden_layers");
    spec.grid.heads = config.size("num_attention_heads");
    spec.grid.width =
        config.size("head_dim", fallbacks.width.value_or(spec.hidden / spec.grid.heads));
    spec.keyValueHeads =
        config.isNull("num_key_value_heads")
            ? spec.grid.heads
            : config.size("num_key_value_heads", fallbacks.keyValueHeads.value_or(spec.grid.heads));
    if (spec.grid.heads % spec.keyValueHeads != 0) {
        config.reject("num_attention_heads", "a multiple of num_key_value_heads");
    }
    spec.mlpWidth = config.size("intermediate_size");
    spec.vocabulary = config.size("vocab_size", fallbacks.vocabulary);
    spec.context = config.size("max_position_embeddings", fallbacks.context);

    spec.norm = NormKind::RootMeanSquare;
    spec.normEpsilon = config.number("rms_norm_eps", fallbacks.normEpsilon);
    spec.activation = config.activation(fallbacks.activationKey, fallbacks.activation);
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", fallbacks.tiedEmbeddings);
    spec.attentionScale.assign(spec.grid.layers,
                               static_cast<float>(1 / std::sqrt(spec.grid.width)));
    readRotation(spec, config, fallbacks.rotation);

    spec.names = {.prefix = "model.",
                  .tokens = "embed_tokens",
                  .blocks = "layers.",
                  .attentionNorm = "input_layernorm",
                  .queryKeyValue = {"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"},
                  .attentionOutput = "self_attn.o_proj",
                  .mlpNorm = "post_attention_layernorm",
                  .mlpInput = {"mlp.gate_proj", "mlp.up_proj"},
                  .mlpOutput = "mlp.down_proj",
                  .finalNorm = "norm",
                  .outputHead = "lm_head"};
    return spec;
}

void readWindows(ModelSpec& spec, const Config& config, const std::function<bool(int)>& slides) {
    if (config.isNull("sliding_window")) {
        return;
    }
    const int window = config.size("sliding_window", 4096);
    const std::vector<std::string> types = config.texts("layer_types", spec.grid.layers);
    for (const std::string& type : types) {
        if (type != "sliding_attention" && type != "full_attention") {
            config.refuse(concat("the layer type \"", type, "\""));
        }
    }
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        const bool sliding = types.empty() ? slides(layer) : types[layer] == "sliding_attention";
        spec.windows.push_back(sliding ? window : 0);
    }
}

ModelSpec llamaSpec(const Config& config) {
    ModelSpec spec = llamaLikeSpec(config, {});
    spec.attentionBias = config.flag("attention_bias", false);
    spec.mlpBias = config.flag("mlp_bias", false);
    return spec;
}

} // namespace headway
