#pragma once

#include "core/model/encoder.h"
#include "core/model/model_choice.h"
#include "core/text/tokenizer.h"

namespace headway {

/// A loaded encoder with all that belongs to it. Immutable.
struct EncoderModel {
    /// What loads exactly this model again: the commit or the absolute folder is filled in.
    ModelChoice choice;
    /// Of the configuration, the tokenizer and the weights.
    std::string fingerprint;
    Tokenizer tokenizer;
    Encoder encoder;
    /// "[MASK]" or "<mask>"; empty if the tokenizer has neither.
    std::string maskText;

    const ModelSpec& spec() const { return encoder.spec(); }

    /// The text's tokens, special ones included. Throws InputError, calling the text `what`, if
    /// they do not fit the model's context.
    TokenIds encode(const std::string& text, const std::string& what) const;
    /// The mask token. Throws InputError, saying that `purpose` ("StereoSet") needs one, if the
    /// model has no masked-LM head.
    TokenId requireMaskedHead(const std::string& purpose) const;
};
using EncoderModelPtr = std::shared_ptr<const EncoderModel>;

/// Fetches config.json alone. Throws InputError for an architecture that is not supported.
bool isEncoder(const ModelChoice& choice, const Progress& progress);

/// Downloads what is missing. Throws InputError for a decoder, and for a tokenizer that does not
/// fit the weights.
EncoderModelPtr loadEncoder(const ModelChoice& choice, const Progress& progress);

/// The model whose weights are (1 − share)·from + share·to, without a masked-LM head. It reads both
/// models' files again. Throws InputError unless they have one shape and one vocabulary.
EncoderModelPtr blendEncoders(const EncoderModel& from, const EncoderModel& to, double share,
                              const Progress& progress);

} // namespace headway
