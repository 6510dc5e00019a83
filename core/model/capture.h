#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/model/activations.h"
#include "core/model/decoder.h"
#include "core/model/site.h"

#include <string>
#include <vector>

namespace headway {

/// A text, and where its heads are read.
struct PooledText {
    TokenIds ids;
    /// Positions in rising order; at least one.
    std::vector<std::int64_t> read;
};

/// Every head's mean activation over each text's read tokens, as [L·H, N, d]: a head's rows lie
/// together, the way probes read them. A prefix that texts share is computed once.
Array capturePooled(const Decoder& decoder, const std::vector<PooledText>& texts,
                    const std::string& stage, const Progress& progress);
/// The same at either site, into activations of its grid's shape, which may lie on disk.
void capturePooled(const Decoder& decoder, const std::vector<PooledText>& texts,
                   Activations& activations, const std::string& stage, const Progress& progress,
                   Site site = Site::Heads);
/// The same, with each text read at its last token alone.
Array captureLastTokens(const Decoder& decoder, const std::vector<TokenIds>& texts,
                        const std::string& stage, const Progress& progress);

/// Heads [T, L, H, d] and logits [T, V] at every token of one text. `shift`, if not null, applies
/// from position `shiftFrom` on.
PassResult captureText(const Decoder& decoder, const TokenIds& text, const Array* shift,
                       std::int64_t shiftFrom, const Progress& progress);

} // namespace headway
