#pragma once

#include "core/base/progress.h"
#include "core/model/decoder.h"
#include "core/model/model_choice.h"
#include "core/text/chat_template.h"
#include "core/text/tokenizer.h"

#include <memory>
#include <optional>
#include <string>

namespace headway {

/// A loaded model with all that belongs to it. Immutable.
struct LanguageModel {
    /// What loads exactly this model again: the commit or the absolute folder is filled in.
    ModelChoice choice;
    /// Of the configuration, the tokenizer and the weights.
    std::string fingerprint;
    Tokenizer tokenizer;
    Decoder decoder;
    std::optional<ChatTemplate> chatTemplate;
    TokenIds stopTokens;

    const HeadGrid& grid() const { return decoder.spec().grid; }
    int context() const { return decoder.spec().context; }

    /// The text's tokens. Throws InputError, calling the text `what` ("The prompt"), if there are
    /// none or they do not fit the model's context or vocabulary.
    TokenIds encode(const std::string& text, const std::string& what,
                    SpecialTokens special = SpecialTokens::Add) const;
    /// The last of those checks alone.
    void requireKnown(const TokenIds& ids, const std::string& what) const;
};

/// Downloads what is missing. An unsupported model is refused before its weights are fetched.
std::shared_ptr<const LanguageModel> loadModel(const ModelChoice& choice, const Progress& progress);
/// Needs no weights, and no support for the model's architecture.
Tokenizer loadTokenizer(const ModelChoice& choice, const Progress& progress);

} // namespace headway
