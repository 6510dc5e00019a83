#include "core/steer/decoding.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/random.h"
#include "core/model/kernels.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace headway {

TokenId chooseToken(std::span<const float> logits, const Decoding& decoding, std::size_t step) {
    auto best = static_cast<TokenId>(indexOfLargest(logits));
    if (best < 0) {
        throw Error("The model's scores for the next token are not finite.",
                    "Lower α, use float32, and check that the weights are not damaged.");
    }
    if (decoding.temperature <= 0) {
        return best;
    }
    Random random(decoding.seed, concat("token ", step));
    double bestScore = -std::numeric_limits<double>::infinity();
    for (std::size_t id = 0; id < logits.size(); ++id) {
        const double score =
            logits[id] - decoding.temperature * std::log(-std::log(random.uniform()));
        if (score > bestScore) {
            best = static_cast<TokenId>(id);
            bestScore = score;
        }
    }
    return best;
}

double klDivergence(std::span<const float> pLogits, std::span<const float> qLogits) {
    return std::max(0.0, softmaxDivergence(pLogits, qLogits));
}

} // namespace headway
