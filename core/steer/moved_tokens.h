#pragma once

#include "core/export/result_table.h"
#include "core/text/tokenizer.h"

namespace headway {

struct MovedToken {
    TokenId id = 0;
    std::string text;
    /// Its logit's change, in standard deviations over the vocabulary.
    double score = 0;
};

/// The strongest first.
struct DirectionTokens {
    std::vector<MovedToken> promoted;
    std::vector<MovedToken> suppressed;

    /// The two lists side by side.
    ResultTable table() const;
};

/// The `count` tokens at each end of a change of the logits.
DirectionTokens mostMoved(const std::vector<float>& logits, const Tokenizer& tokenizer, int count);

} // namespace headway
