#include "core/steer/next_tokens.h"

#include "core/model/kernels.h"
#include "core/steer/dialogue.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace headway {

std::vector<NextToken> likeliestTokens(std::span<const float> logits, const Tokenizer& tokenizer) {
    if (indexOfLargest(logits) < 0) {
        return {};
    }
    TokenIds best;
    float toBeat = -std::numeric_limits<float>::infinity();
    for (std::size_t id = 0; id < logits.size(); ++id) {
        if (logits[id] > toBeat) {
            best.insert(std::ranges::find_if(
                            best, [&](TokenId other) { return logits[other] < logits[id]; }),
                        static_cast<TokenId>(id));
            if (best.size() >= nextTokensKept) {
                best.resize(nextTokensKept);
                toBeat = logits[best.back()];
            }
        }
    }
    const double normaliser = logSumExp(logits);
    std::vector<NextToken> next;
    for (FedToken& token : spellTokens(tokenizer, best)) {
        next.push_back({token.id, std::move(token.text), std::exp(logits[token.id] - normaliser)});
    }
    return next;
}

Answer baselineWithSteeredNext(const Answers& answers) {
    Answer baseline = answers.baseline;
    const std::vector<AnswerToken>& steered = answers.steered.tokens;
    // Only the very same text gives the very same probabilities.
    for (std::size_t i = 0; i < std::min(baseline.tokens.size(), steered.size()) &&
                            baseline.tokens[i].unsteeredNext == steered[i].unsteeredNext;
         ++i) {
        baseline.tokens[i].steeredNext = steered[i].steeredNext;
    }
    return baseline;
}

} // namespace headway
