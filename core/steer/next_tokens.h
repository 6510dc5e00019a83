#pragma once

#include "core/steer/answer.h"

#include <span>

namespace headway {

class Tokenizer;

inline constexpr std::size_t nextTokensKept = 5;

/// The likeliest tokens under softmax(logits), best first. Empty if a logit is not finite.
std::vector<NextToken> likeliestTokens(std::span<const float> logits, const Tokenizer& tokenizer);

/// The baseline, with the steered side's likeliest tokens at the places where both have read the
/// same text.
Answer baselineWithSteeredNext(const Answers& answers);

} // namespace headway
