#pragma once

#include "core/data/corpus.h"
#include "core/eval/evaluation.h"
#include "core/model/language_model.h"

namespace headway {

inline constexpr int driftDocuments = 100;
inline constexpr int driftTokens = 128;

/// General text, as documents cut to driftTokens.
struct TextSample {
    std::vector<TokenIds> documents;
    /// Some that no sample of this size or less holds, for training on. There may be none.
    std::vector<TokenIds> spare;
    std::vector<std::string> notes;
};

/// The first `count` documents in an order that depends on the corpus alone, so every run and seed
/// has the same sample. Throws InputError if no document has two tokens.
TextSample sampleText(const LanguageModel& model, const Corpus& corpus, int count);

/// A model's next-token distributions over one document, which others are measured against.
class DriftReference {
public:
    DriftReference(const Decoder& original, const TokenIds& document);

    /// The cross-entropy of `changed` with `shift` (which may be null) at every position, and
    /// KL(original ‖ changed). Throws Error if either is not finite.
    DocumentDrift measure(const Decoder& changed, const Array* shift) const;

private:
    const Decoder& m_original;
    const TokenIds& m_document;
    Array m_logProbabilities; ///< [T − 1, V]
};

} // namespace headway
