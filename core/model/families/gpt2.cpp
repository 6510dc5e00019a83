#include "core/model/families/config.h"

#include <cmath>

namespace headway {

// Fallbacks are those of transformers' GPT2Config.
ModelSpec gpt2Spec(const Config& config) {
    ModelSpec spec;
    spec.hidden = config.size("n_embd", 768);
    spec.grid.layers = config.size("n_layer", 12);
    spec.grid.heads = config.size("n_head", 12);
    if (spec.hidden % spec.grid.heads != 0) {
        config.reject("n_embd", "a multiple of n_head");
    }
    spec.grid.width = spec.hidden / spec.grid.heads;
    spec.keyValueHeads = spec.grid.heads;
    spec.mlpWidth = config.size("n_inner", 4 * spec.hidden);
    spec.vocabulary = config.size("vocab_size", 50257);
    spec.context = config.size("n_positions", 1024);

    spec.norm = NormKind::Layer;
    spec.normEpsilon = config.number("layer_norm_epsilon", 1e-5);
    spec.activation = config.activation("activation_function", "gelu_new");
    spec.attentionBias = true;
    spec.mlpBias = true;
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", true);

    const double scale = config.flag("scale_attn_weights", true) ? std::sqrt(spec.grid.width) : 1;
    const bool byDepth = config.flag("scale_attn_by_inverse_layer_idx", false);
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        spec.attentionScale.push_back(static_cast<float>(1 / scale / (byDepth ? layer + 1 : 1)));
    }

    spec.names = {.prefix = "transformer.",
                  .tokens = "wte",
                  .positions = "wpe",
                  .blocks = "h.",
                  .attentionNorm = "ln_1",
                  .queryKeyValue = {"attn.c_attn"},
                  .attentionOutput = "attn.c_proj",
                  .mlpNorm = "ln_2",
                  .mlpInput = {"mlp.c_fc"},
                  .mlpOutput = "mlp.c_proj",
                  .finalNorm = "ln_f",
                  .outputHead = "lm_head",
                  .transposed = true};
    return spec;
}

} // namespace headway
