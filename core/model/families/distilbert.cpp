#include "core/model/families/config.h"

namespace headway {

// Fallbacks are those of transformers' DistilBertConfig.
ModelSpec distilbertSpec(const Config& config) {
    ModelSpec spec;
    spec.hidden = config.size("dim", 768);
    spec.grid.layers = config.size("n_layers", 6);
    spec.grid.heads = config.size("n_heads", 12);
    spec.mlpWidth = config.size("hidden_dim", 3072);
    spec.normEpsilon = 1e-12;
    spec.activation = config.activation("activation", "gelu");
    completeEncoder(spec, config, "dim");

    spec.names = {.prefix = "distilbert.",
                  .tokens = "embeddings.word_embeddings",
                  .positions = "embeddings.position_embeddings",
                  .blocks = "transformer.layer.",
                  .attentionNorm = "sa_layer_norm",
                  .queryKeyValue = {"attention.q_lin", "attention.k_lin", "attention.v_lin"},
                  .attentionOutput = "attention.out_lin",
                  .mlpNorm = "output_layer_norm",
                  .mlpInput = {"ffn.lin1"},
                  .mlpOutput = "ffn.lin2",
                  .outputHead = "vocab_projector"};
    spec.encoder = {.hiddenDropout = config.share("dropout", 0.1),
                    .attentionDropout = config.share("attention_dropout", 0.1),
                    .dropsAttentionOutput = false,
                    .headActivation = spec.activation,
                    .embeddingNorm = "embeddings.LayerNorm",
                    .headDense = "vocab_transform",
                    .headNorm = "vocab_layer_norm",
                    .headBias = "vocab_projector.bias",
                    .marksSecond = false,
                    .classifier = {.architecture = "DistilBert",
                                   .dense = "pre_classifier",
                                   .output = "classifier",
                                   .tanh = false,
                                   .dropout = config.share("seq_classif_dropout", 0.2)}};
    return spec;
}

} // namespace headway
