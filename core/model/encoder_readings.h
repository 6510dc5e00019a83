#pragma once

#include "core/model/activations.h"
#include "core/model/encoder.h"
#include "core/model/site.h"

// Reading many texts with an encoder. Equal texts are computed once, and no result depends on the
// order of the texts.

namespace headway {

/// A text that holds the mask token at `position`, and the token to score there.
struct MaskedQuery {
    TokenIds ids;
    std::int64_t position = 0;
    TokenId target = 0;
};

/// The log-probability of each query's target.
std::vector<float> scoreMasked(const Encoder& encoder, const std::vector<MaskedQuery>& queries,
                               const std::string& stage, const Progress& progress);

/// [N, layers asked for, D]: the mean of each text's states over all its tokens, special ones too.
/// Layers above the highest one asked for are not run.
Array meanStates(const Encoder& encoder, const std::vector<TokenIds>& texts,
                 const std::vector<int>& layers, const std::string& stage,
                 const Progress& progress);

/// [L·H, N, d]: the same mean of every head's activation, laid out as probes read it.
Array meanHeads(const Encoder& encoder, const std::vector<TokenIds>& texts,
                const std::string& stage, const Progress& progress);
/// The same at either site, into activations of its grid's shape, which may lie on disk.
void meanHeads(const Encoder& encoder, const std::vector<TokenIds>& texts, Activations& means,
               const std::string& stage, const Progress& progress, Site site = Site::Heads);

} // namespace headway
