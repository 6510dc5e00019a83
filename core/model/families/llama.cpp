#include "core/model/families/config.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace headway {
namespace {

/// Llama 3.1 slows the rotations that are longer than its first context, keeps the short ones, and
/// blends those between.
double llama3Frequency(double frequency, const Config& rope) {
    const double turns =
        frequency * rope.size("original_max_position_embeddings") / (2 * std::numbers::pi);
    const double low = rope.number("low_freq_factor", 1);
    const double high = rope.number("high_freq_factor", 4);
    const double kept = std::clamp((turns - low) / (high - low), 0.0, 1.0);
    return frequency * (kept + (1 - kept) / rope.number("factor", 1));
}

std::vector<float> rotaryFrequencies(const Config& config, int width) {
    const Config rope =
        config.section(config.has("rope_scaling") ? "rope_scaling" : "rope_parameters");
    const std::string type = rope.text("rope_type", rope.text("type", "default"));
    if (type != "default" && type != "linear" && type != "llama3") {
        config.refuse(concat("rope_type \"", type, "\""));
    }
    if (rope.number("partial_rotary_factor", config.number("partial_rotary_factor", 1)) != 1) {
        config.refuse("partial_rotary_factor");
    }
    config.refuseIfSet("rope_interleaved");

    const double base = rope.number("rope_theta", config.number("rope_theta", 10000));
    std::vector<float> frequencies;
    for (int i = 0; i < width; i += 2) {
        // Rounded as transformers rounds it: late positions multiply the difference.
        double frequency = 1 / std::pow(static_cast<float>(base),
                                        static_cast<float>(i) / static_cast<float>(width));
        if (type == "linear") {
            frequency /= rope.number("factor", 1);
        } else if (type == "llama3") {
            frequency = llama3Frequency(frequency, rope);
        }
        frequencies.push_back(static_cast<float>(frequency));
    }
    return frequencies;
}

} // namespace

// Fallbacks are those of transformers' LlamaConfig.
ModelSpec llamaSpec(const Config& config) {
    ModelSpec spec;
    spec.hidden = config.size("hidden_size");
    spec.grid.layers = config.size("num_hidden_layers");
    spec.grid.heads = config.size("num_attention_heads");
    spec.grid.width = config.size("head_dim", spec.hidden / spec.grid.heads);
    spec.keyValueHeads = config.size("num_key_value_heads", spec.grid.heads);
    if (spec.grid.heads % spec.keyValueHeads != 0) {
        config.reject("num_attention_heads", "a multiple of num_key_value_heads");
    }
    if (spec.grid.width % 2 != 0) {
        config.reject("head_dim", "even");
    }
    spec.mlpWidth = config.size("intermediate_size");
    spec.vocabulary = config.size("vocab_size", 32000);
    spec.context = config.size("max_position_embeddings", 2048);

    spec.norm = NormKind::RootMeanSquare;
    spec.normEpsilon = config.number("rms_norm_eps", 1e-6);
    spec.activation = config.activation("hidden_act", "silu");
    spec.attentionBias = config.flag("attention_bias", false);
    spec.mlpBias = config.flag("mlp_bias", false);
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", false);
    spec.attentionScale.assign(spec.grid.layers,
                               static_cast<float>(1 / std::sqrt(spec.grid.width)));
    spec.rotaryFrequencies = rotaryFrequencies(config, spec.grid.width);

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

} // namespace headway
