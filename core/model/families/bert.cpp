#include "core/model/families/config.h"

#include <cmath>

namespace headway {

void completeEncoder(ModelSpec& spec, const Config& config, const std::string& hiddenKey) {
    config.refuseIfSet("is_decoder");
    if (const std::string positions = config.text("position_embedding_type", "absolute");
        positions != "absolute") {
        config.refuse("position_embedding_type \"" + positions + "\"");
    }
    if (spec.hidden % spec.grid.heads != 0) {
        config.reject(hiddenKey, "a multiple of the number of heads");
    }
    spec.grid.width = spec.hidden / spec.grid.heads;
    spec.keyValueHeads = spec.grid.heads;
    spec.vocabulary = config.size("vocab_size", 30522);
    spec.context = config.size("max_position_embeddings", 512);
    spec.norm = NormKind::Layer;
    spec.attentionBias = true;
    spec.mlpBias = true;
    spec.tiedEmbeddings = config.flag("tie_word_embeddings", true);
    spec.attentionScale.assign(spec.grid.layers,
                               static_cast<float>(1 / std::sqrt(spec.grid.width)));
}

// Fallbacks are those of transformers' BertConfig.
ModelSpec bertSpec(const Config& config) {
    ModelSpec spec;
    spec.hidden = config.size("hidden_size", 768);
    spec.grid.layers = config.size("num_hidden_layers", 12);
    spec.grid.heads = config.size("num_attention_heads", 12);
    spec.mlpWidth = config.size("intermediate_size", 3072);
    spec.normEpsilon = config.number("layer_norm_eps", 1e-12);
    spec.activation = config.activation("hidden_act", "gelu");
    completeEncoder(spec, config, "hidden_size");

    spec.names = {
        .prefix = "bert.",
        .tokens = "embeddings.word_embeddings",
        .positions = "embeddings.position_embeddings",
        .blocks = "encoder.layer.",
        .attentionNorm = "attention.output.LayerNorm",
        .queryKeyValue = {"attention.self.query", "attention.self.key", "attention.self.value"},
        .attentionOutput = "attention.output.dense",
        .mlpNorm = "output.LayerNorm",
        .mlpInput = {"intermediate.dense"},
        .mlpOutput = "output.dense",
        .outputHead = "cls.predictions.decoder"};
    spec.encoder = {.segments = config.size("type_vocab_size", 2),
                    .hiddenDropout = config.share("hidden_dropout_prob", 0.1),
                    .attentionDropout = config.share("attention_probs_dropout_prob", 0.1),
                    .headActivation = spec.activation,
                    .segmentsName = "embeddings.token_type_embeddings",
                    .embeddingNorm = "embeddings.LayerNorm",
                    .headDense = "cls.predictions.transform.dense",
                    .headNorm = "cls.predictions.transform.LayerNorm",
                    .headBias = "cls.predictions.bias"};
    spec.encoder->marksSecond = spec.encoder->segments > 1;
    spec.encoder->classifier = {
        .architecture = "Bert",
        .dense = "pooler.dense",
        .denseIsPooler = true,
        .output = "classifier",
        .dropout = config.share("classifier_dropout", spec.encoder->hiddenDropout)};
    return spec;
}

} // namespace headway
