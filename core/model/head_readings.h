#pragma once

#include "core/model/encoder.h"
#include "core/model/site.h"

// What one head looks at, and what it writes.

namespace headway {

/// [T, T]: how much each token, by row, attends to each. Nothing is steered.
Array attentionPattern(const Decoder& decoder, const TokenIds& text, HeadId head);
Array attentionPattern(const Encoder& encoder, const TokenIds& text, HeadId head);

/// [V]: what adding `direction` at the site adds to each logit along the direct path, which skips
/// the later blocks. The norms on that path divide by a length that depends on the text, so the
/// result is known up to a positive factor.
std::vector<float> directLogits(const Decoder& decoder, Site site, HeadId head,
                                std::span<const float> direction);

} // namespace headway
