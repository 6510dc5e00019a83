#pragma once

#include "core/text/token.h"

#include <cstdint>
#include <span>

namespace headway {

struct Decoding {
    int maxTokens = 50;
    double temperature = 0; ///< 0 is greedy.
    std::uint64_t seed = 0;

    bool operator==(const Decoding&) const = default;
};

/// Chooses an answer's token number `step`. Throws Error if a logit is not finite.
///
/// Sampling takes the largest of logit/T + Gumbel noise. The noise depends only on the seed and the
/// step, so two answers get the same draws and part only where their distributions really differ.
TokenId chooseToken(std::span<const float> logits, const Decoding& decoding, std::size_t step);

/// KL(softmax(p) ‖ softmax(q)), in nats.
double klDivergence(std::span<const float> pLogits, std::span<const float> qLogits);

} // namespace headway
