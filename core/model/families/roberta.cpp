#include "core/model/families/config.h"

namespace headway {

// BERT with another head, and with positions that start after the padding token's id.
ModelSpec robertaSpec(const Config& config) {
    ModelSpec spec = bertSpec(config);
    spec.vocabulary = config.size("vocab_size", 50265);
    spec.names.prefix = "roberta.";
    spec.names.outputHead = "lm_head.decoder";

    EncoderSpec& encoder = *spec.encoder;
    encoder.firstPosition = config.index("pad_token_id", 1) + 1;
    spec.context -= encoder.firstPosition;
    if (spec.context < 1) {
        config.reject("max_position_embeddings", "larger than pad_token_id + 1");
    }
    encoder.headActivation = Activation::Gelu;
    encoder.headDense = "lm_head.dense";
    encoder.headNorm = "lm_head.layer_norm";
    encoder.headBias = "lm_head.bias";
    encoder.pairSeparators = 2;
    encoder.marksSecond = false;
    encoder.classifier = {.architecture = "Roberta",
                          .dense = "classifier.dense",
                          .output = "classifier.out_proj",
                          .dropout = encoder.classifier.dropout,
                          .dropsInput = true};
    return spec;
}

} // namespace headway
