#include "core/model/families/config.h"

#include <cmath>

namespace headway {

// Fallbacks are those of transformers' GPTNeoXConfig.
ModelSpec gptNeoxSpec(const Config& config) {
    ModelSpec spec;
    spec.hidden = config.size("hidden_size", 6144);
    spec.grid.layers = config.size("num_hidden_layers", 44);
    spec.grid.heads = config.size("num_attention_heads", 64);
    if (spec.hidden % spec.grid.heads != 0) {
        config.reject("hidden_size", "a multiple of num_attention_heads");
    }
    spec.grid.width = spec.hidden / spec.grid.heads;
    spec.keyValueHeads = spec.grid.heads;
    spec.mlpWidth = config.size("intermediate_size", 24576);
    spec.vocabulary = config.size("vocab_size", 50432);
    spec.context = config.size("max_position_embeddings", 2048);

    spec.norm = NormKind::Layer;
    spec.normEpsilon = config.number("layer_norm_eps", 1e-5);
    spec.activation = config.activation("hidden_act", "gelu");
    spec.attentionBias = config.flag("attention_bias", true);
    spec.mlpBias = true;
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", false);
    spec.parallelBlocks = config.flag("use_parallel_residual", true);
    spec.attentionScale.assign(spec.grid.layers,
                               static_cast<float>(1 / std::sqrt(spec.grid.width)));
    readRotation(spec, config,
                 {.mayBePartial = true,
                  .share = 0.25,
                  .shareKey = "rotary_pct",
                  .baseKey = "rotary_emb_base"});

    spec.names = {.prefix = "gpt_neox.",
                  .tokens = "embed_in",
                  .blocks = "layers.",
                  .attentionNorm = "input_layernorm",
                  .queryKeyValue = {"attention.query_key_value"},
                  .attentionOutput = "attention.dense",
                  .mlpNorm = "post_attention_layernorm",
                  .mlpInput = {"mlp.dense_h_to_4h"},
                  .mlpOutput = "mlp.dense_4h_to_h",
                  .finalNorm = "final_layer_norm",
                  .outputHead = "embed_out",
                  .interleaved = true};
    return spec;
}

} // namespace headway
