#include "core/steer/decoding.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace headway {

TokenId chooseToken(std::span<const float> logits, const Decoding& decoding, std::size_t step) {
    Random random(decoding.seed, concat("token ", step));
    TokenId best = 0;
    double bestScore = -std::numeric_limits<double>::infinity();
    for (std::size_t id = 0; id < logits.size(); ++id) {
        double score = logits[id];
        if (!std::isfinite(score)) {
            throw Error("The model's scores for the next token are not finite.",
                        "Lower α, use float32, and check that the weights are not damaged.");
        }
        if (decoding.temperature > 0) {
            score -= decoding.temperature * std::log(-std::log(random.uniform()));
        }
        if (score > bestScore) {
            best = static_cast<TokenId>(id);
            bestScore = score;
        }
    }
    return best;
}

double klDivergence(std::span<const float> pLogits, std::span<const float> qLogits) {
    const float pMax = *std::max_element(pLogits.begin(), pLogits.end());
    const float qMax = *std::max_element(qLogits.begin(), qLogits.end());
    double pSum = 0;
    double qSum = 0;
    double weightedGap = 0;
    for (std::size_t i = 0; i < pLogits.size(); ++i) {
        const float p = pLogits[i] - pMax;
        const float q = qLogits[i] - qMax;
        const double weight = std::exp(p);
        pSum += weight;
        qSum += std::exp(q);
        weightedGap += weight * (p - q);
    }
    return std::max(0.0, weightedGap / pSum + std::log(qSum / pSum));
}

} // namespace headway
