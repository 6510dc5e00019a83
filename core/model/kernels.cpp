#include "core/model/kernels.h"

#include "core/model/lanes.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace headway {
namespace {

/// sum += factor · x[0 … lanes). Vectors go by reference, since their ABI depends on the target.
template <typename Factor>
void accumulate(Lanes& sum, const Factor& factor, const float* x) {
    Lanes loaded;
    std::memcpy(&loaded, x, sizeof(loaded));
    sum += factor * loaded;
}

/// In place, to within about one rounding: x = n·ln 2 + r, and eˣ = 2ⁿ times eʳ's Taylor series.
void exponentiate(Lanes& x) {
    constexpr float limit = 87;
    x = x < -limit ? Lanes{} - limit : x;
    x = x > limit ? Lanes{} + limit : x;
    const Lanes shifted = x * std::numbers::log2e_v<float> + rounder;
    const Lanes n = shifted - rounder;
    constexpr float ln2High = 0.693359375F;
    constexpr auto ln2Low = static_cast<float>(std::numbers::ln2 - ln2High);
    const Lanes r = x - n * ln2High - n * ln2Low;
    Lanes series = r * (1.0F / 5040) + 1.0F / 720;
#pragma GCC unroll 6
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
        series = series * r + coefficient;
    }
    x = series * reinterpret_cast<Lanes>((reinterpret_cast<WholeLanes>(shifted) + 127) << 23);
}

float dot(const float* a, const float* b, int size) {
    Lanes sums{};
    int i = 0;
    for (; i + lanes <= size; i += lanes) {
        Lanes left;
        std::memcpy(&left, a + i, sizeof(left));
        accumulate(sums, left, b + i);
    }
    sums += __builtin_shufflevector(sums, sums, 4, 5, 6, 7, 0, 1, 2, 3);
    sums += __builtin_shufflevector(sums, sums, 2, 3, 0, 1, 6, 7, 4, 5);
    float sum = sums[0] + sums[1];
    for (; i < size; ++i) {
        sum += a[i] * b[i];
    }
    return sum;
}

} // namespace

HEADWAY_WIDE_SIMD float attend(const float* query, const HeadMemory& memory,
                               std::span<const Slot> path, float scale, float* weights, float* out,
                               float cap) {
    const int width = memory.width;
    for (std::size_t t = 0; t < path.size(); ++t) {
        weights[t] = scale * dot(query, memory.keys + path[t] * memory.stride, width);
    }
    for (std::size_t t = 0; cap > 0 && t < path.size(); ++t) {
        weights[t] = cap * std::tanh(weights[t] / cap);
    }
    const float largest = *std::max_element(weights, weights + path.size());
    float total = 0;
    for (std::size_t t = 0; t < path.size(); ++t) {
        weights[t] = std::exp(weights[t] - largest);
        total += weights[t];
    }

    // A strip of the output at a time, whose sums stay in registers.
    constexpr int strip = 4;
    int i = 0;
    for (; i + strip * lanes <= width; i += strip * lanes) {
        Lanes sums[strip]{};
        for (std::size_t t = 0; t < path.size(); ++t) {
            const float* value = memory.values + path[t] * memory.stride + i;
#pragma GCC unroll 4
            for (int part = 0; part < strip; ++part) {
                accumulate(sums[part], weights[t], value + part * lanes);
            }
        }
        for (Lanes& sum : sums) {
            sum /= total;
        }
        std::memcpy(out + i, sums, sizeof(sums));
    }
    for (; i < width; ++i) {
        float sum = 0;
        for (std::size_t t = 0; t < path.size(); ++t) {
            sum += weights[t] * memory.values[path[t] * memory.stride + i];
        }
        out[i] = sum / total;
    }
    return largest + std::log(total);
}

HEADWAY_WIDE_SIMD void sigmoidUnit(const float* x, const float* factors, int size,
                                   SigmoidArgument argument, float* out) {
    const auto part = [&](int start, std::size_t bytes) {
        Lanes value{};
        std::memcpy(&value, x + start, bytes);
        Lanes decay = -value * (argument.linear + argument.cubic * value * value);
        exponentiate(decay);
        value /= 1 + decay;
        if (factors != nullptr) {
            Lanes factor{};
            std::memcpy(&factor, factors + start, bytes);
            value *= factor;
        }
        std::memcpy(out + start, &value, bytes);
    };
    int i = 0;
    for (; i + lanes <= size; i += lanes) {
        part(i, sizeof(Lanes));
    }
    part(i, (size - i) * sizeof(float));
}

HEADWAY_WIDE_SIMD void rmsNorm(const float* x, std::span<const float> gain, double epsilon,
                               float* out) {
    const auto size = static_cast<int>(gain.size());
    const auto scale =
        static_cast<float>(1 / std::sqrt(dot(x, x, size) / static_cast<double>(size) + epsilon));
#pragma omp simd
    for (int i = 0; i < size; ++i) {
        out[i] = x[i] * scale * gain[i];
    }
}

} // namespace headway
