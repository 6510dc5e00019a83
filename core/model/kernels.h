#pragma once

#include "core/model/kv_cache.h"

#include <span>

// The CPU loops that libtorch would take several passes over memory for. Each does one row.

namespace headway {

/// One head's keys and values: slot s is at `keys + s·stride`.
struct HeadMemory {
    const float* keys;
    const float* values;
    std::int64_t stride;
    int width;
};

/// out = softmax(scale · q·Kᵀ)·V over the slots of `path`. `weights` is scratch space for as many.
/// Returns log Σ exp(scale · q·k), by which attention over two sets of slots can be merged.
/// With a `cap`, each score s becomes cap·tanh(s / cap).
float attend(const float* query, const HeadMemory& memory, std::span<const Slot> path, float scale,
             float* weights, float* out, float cap = 0);

/// linear·x + cubic·x³
struct SigmoidArgument {
    float linear;
    float cubic;
};

/// out = x ⊙ σ(argument(x)) ⊙ factors. `factors` may be null.
void sigmoidUnit(const float* x, const float* factors, int size, SigmoidArgument argument,
                 float* out);

/// out = gain ⊙ x / √(mean(x²) + ε)
void rmsNorm(const float* x, std::span<const float> gain, double epsilon, float* out);

/// The same of x less its mean, plus the bias.
void layerNorm(const float* x, std::span<const float> gain, const float* bias, double epsilon,
               float* out);

/// (a, b) → (a·cos − b·sin, b·cos + a·sin), for a = x[i] and b = x[i + half].
void turn(float* x, int half, const float* cosines, const float* sines);

/// The first index of the largest value; or -1 if any value is not finite.
std::int64_t indexOfLargest(std::span<const float> values);

/// log Σ exp(x), of finite values.
double logSumExp(std::span<const float> values);

/// KL(softmax(p) ‖ softmax(q)), which rounding can leave just below 0.
double softmaxDivergence(std::span<const float> p, std::span<const float> q);

} // namespace headway
