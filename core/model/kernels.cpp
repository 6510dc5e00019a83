#include "core/model/kernels.h"

#include "core/model/lanes.h"
#include "core/model/simd_targets.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/model/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headway::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::ScalableTag<float> floats;
constexpr hn::RebindToSigned<decltype(floats)> wholes;
using Floats = hn::Vec<decltype(floats)>;
constexpr std::int64_t width = hn::MaxLanes(floats);

HWY_INLINE Floats all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE float sumOf(Floats x) {
    return hn::GetLane(hn::SumOfLanes(floats, x));
}

/// A whole vector of a row.
struct Whole {
    std::int64_t start;

    HWY_INLINE Floats of(const float* row, float /*padding*/ = 0) const {
        return hn::LoadU(floats, row + start);
    }
    HWY_INLINE void set(float* row, Floats x) const { hn::StoreU(x, floats, row + start); }
};

/// What is left of a row after its whole vectors.
struct Rest {
    std::int64_t start;
    std::int64_t count;

    HWY_INLINE Floats of(const float* row, float padding = 0) const {
#if HWY_MEM_OPS_MIGHT_FAULT
        std::array<float, width> padded{};
        padded.fill(padding);
        std::copy_n(row + start, count, padded.begin());
        return hn::LoadU(floats, padded.data());
#else
        const auto mask = hn::FirstN(floats, count);
        return hn::IfThenElse(mask, hn::MaskedLoad(mask, floats, row + start), all(padding));
#endif
    }
    HWY_INLINE void set(float* row, Floats x) const {
        hn::BlendedStore(x, hn::FirstN(floats, count), floats, row + start);
    }
};

template <typename Work>
HWY_INLINE void forEachVector(std::int64_t size, const Work& work) {
    std::int64_t start = 0;
    for (; start + width <= size; start += width) {
        work(Whole{start});
    }
    if (start < size) {
        work(Rest{start, size - start});
    }
}

/// To within about one rounding: x = n·ln 2 + r, and eˣ = 2ⁿ times eʳ's Taylor series.
HWY_INLINE Floats exponential(Floats x) {
    constexpr float limit = 87;
    x = hn::IfThenElse(hn::Lt(x, all(-limit)), all(-limit), x);
    x = hn::IfThenElse(hn::Gt(x, all(limit)), all(limit), x);
    const Floats shifted = hn::MulAdd(x, all(std::numbers::log2e_v<float>), all(rounder));
    const Floats n = hn::Sub(shifted, all(rounder));
    constexpr float ln2High = 0.693359375F;
    constexpr auto ln2Low = static_cast<float>(std::numbers::ln2 - ln2High);
    const Floats r = hn::NegMulAdd(n, all(ln2Low), hn::NegMulAdd(n, all(ln2High), x));
    Floats series = hn::MulAdd(r, all(1.0F / 5040), all(1.0F / 720));
#pragma GCC unroll 6
    for (const float coefficient : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
        series = hn::MulAdd(series, r, all(coefficient));
    }
    const auto exponent = hn::Add(hn::BitCast(wholes, shifted), hn::Set(wholes, 127));
    return hn::Mul(series, hn::BitCast(floats, hn::ShiftLeft<23>(exponent)));
}

constexpr float lowest = std::numeric_limits<float>::lowest();

HWY_INLINE float largestOf(const float* values, std::int64_t size) {
    Floats largest = all(lowest);
    forEachVector(size, [&](auto at) { largest = hn::Max(largest, at.of(values, lowest)); });
    return hn::GetLane(hn::MaxOfLanes(floats, largest));
}

/// Size is the heads' width where that is a usual one, whose loops then unroll; or else 0.
template <int Size>
float attendAt(const float* query, const HeadMemory& memory, std::span<const Slot> path,
               float scale, float* weights, float* out, float cap) {
    const std::int64_t size = Size > 0 ? Size : memory.width;
    const std::int64_t stride = memory.stride;
    const auto count = std::ssize(path);
    for (std::int64_t t = 0; t < count; ++t) {
        const float* key = memory.keys + path[t] * stride;
        Floats sums = all(0);
        if constexpr (Size > 0) {
#pragma GCC unroll 16
            for (Whole at{0}; at.start < Size; at.start += width) {
                sums = hn::MulAdd(at.of(query), at.of(key), sums);
            }
        } else {
            forEachVector(size,
                          [&](auto at) { sums = hn::MulAdd(at.of(query), at.of(key), sums); });
        }
        weights[t] = scale * sumOf(sums);
    }
    for (std::int64_t t = 0; cap > 0 && t < count; ++t) {
        weights[t] = cap * std::tanh(weights[t] / cap);
    }
    const float largest = largestOf(weights, count);
    Floats totals = all(0);
    forEachVector(count, [&](auto at) {
        const Floats weight = exponential(hn::Sub(at.of(weights, lowest), all(largest)));
        at.set(weights, weight);
        totals = hn::Add(totals, weight);
    });
    const float total = sumOf(totals);

    // A strip of the output at a time, whose sums stay in registers.
    constexpr std::int64_t strip = 4 * width;
    const std::int64_t inStrips = size / strip * strip;
    for (std::int64_t i = 0; i < inStrips; i += strip) {
        Floats sums[]{all(0), all(0), all(0), all(0)};
        for (std::int64_t t = 0; t < count; ++t) {
            const float* value = memory.values + path[t] * stride + i;
#pragma GCC unroll 4
            for (int part = 0; part < 4; ++part) {
                sums[part] = hn::MulAdd(all(weights[t]), Whole{part * width}.of(value), sums[part]);
            }
        }
#pragma GCC unroll 4
        for (int part = 0; part < 4; ++part) {
            Whole{part * width}.set(out + i, hn::Div(sums[part], all(total)));
        }
    }
    forEachVector(size - inStrips, [&](auto at) {
        Floats sums = all(0);
        for (std::int64_t t = 0; t < count; ++t) {
            const float* value = memory.values + path[t] * stride + inStrips;
            sums = hn::MulAdd(all(weights[t]), at.of(value), sums);
        }
        at.set(out + inStrips, hn::Div(sums, all(total)));
    });
    return largest + std::log(total);
}

float attendRow(const float* query, const HeadMemory& memory, std::span<const Slot> path,
                float scale, float* weights, float* out, float cap) {
    const auto atWidth = memory.width == 64    ? attendAt<64>
                         : memory.width == 128 ? attendAt<128>
                                               : attendAt<0>;
    return atWidth(query, memory, path, scale, weights, out, cap);
}

void sigmoidRow(const float* x, const float* factors, int size, SigmoidArgument argument,
                float* out) {
    forEachVector(size, [&](auto at) {
        const Floats value = at.of(x);
        const Floats slope =
            hn::MulAdd(hn::Mul(all(argument.cubic), value), value, all(argument.linear));
        const Floats unit =
            hn::Div(value, hn::Add(all(1), exponential(hn::Mul(hn::Neg(value), slope))));
        at.set(out, factors != nullptr ? hn::Mul(unit, at.of(factors)) : unit);
    });
}

/// With a bias, x is centred first.
void normRow(const float* x, std::span<const float> gain, const float* bias, double epsilon,
             float* out) {
    const auto size = std::ssize(gain);
    float mean = 0;
    if (bias != nullptr) {
        Floats sums = all(0);
        forEachVector(size, [&](auto at) { sums = hn::Add(sums, at.of(x)); });
        mean = sumOf(sums) / static_cast<float>(size);
    }
    Floats squares = all(0);
    forEachVector(size, [&](auto at) {
        const Floats centred = hn::Sub(at.of(x, mean), all(mean));
        squares = hn::MulAdd(centred, centred, squares);
    });
    const auto scale =
        static_cast<float>(1 / std::sqrt(sumOf(squares) / static_cast<double>(size) + epsilon));
    forEachVector(size, [&](auto at) {
        const Floats normal = hn::Mul(hn::Sub(at.of(x), all(mean)), all(scale));
        at.set(out, hn::MulAdd(normal, at.of(gain.data()), bias != nullptr ? at.of(bias) : all(0)));
    });
}

void turnRow(float* x, int half, const float* cosines, const float* sines) {
    forEachVector(half, [&](auto at) {
        const Floats a = at.of(x);
        const Floats b = at.of(x + half);
        at.set(x, hn::NegMulAdd(b, at.of(sines), hn::Mul(a, at.of(cosines))));
        at.set(x + half, hn::MulAdd(a, at.of(sines), hn::Mul(b, at.of(cosines))));
    });
}

std::int64_t largestInRow(std::span<const float> values) {
    const auto size = std::ssize(values);
    // Zero times a value is zero only if that is finite.
    Floats zeros = all(0);
    forEachVector(size, [&](auto at) { zeros = hn::MulAdd(at.of(values.data()), all(0), zeros); });
    if (sumOf(zeros) != 0) {
        return -1;
    }
    return std::ranges::find(values, largestOf(values.data(), size)) - values.begin();
}

double logSumOfRow(std::span<const float> values) {
    const auto size = std::ssize(values);
    const float largest = largestOf(values.data(), size);
    Floats sums = all(0);
    forEachVector(size, [&](auto at) {
        sums = hn::Add(sums, exponential(hn::Sub(at.of(values.data(), lowest), all(largest))));
    });
    return largest + std::log(double{sumOf(sums)});
}

double divergenceOfRows(std::span<const float> p, std::span<const float> q) {
    const auto size = std::ssize(p);
    const float pLargest = largestOf(p.data(), size);
    const float qLargest = largestOf(q.data(), size);
    // Summing the differences keeps the digits that two nearly equal sums would lose.
    double pSum = 0;
    double excess = 0;
    double weightedGap = 0;
    constexpr std::int64_t run = 8 * width;
    for (std::int64_t start = 0; start < size; start += run) {
        Floats weights = all(0);
        Floats excesses = all(0);
        Floats gaps = all(0);
        forEachVector(std::min(run, size - start), [&](auto at) {
            const Floats a = hn::Sub(at.of(&p[start], lowest), all(pLargest));
            const Floats b = hn::Sub(at.of(&q[start], lowest), all(qLargest));
            const Floats weight = exponential(a);
            weights = hn::Add(weights, weight);
            excesses = hn::Add(excesses, hn::Sub(exponential(b), weight));
            gaps = hn::MulAdd(weight, hn::Sub(a, b), gaps);
        });
        pSum += sumOf(weights);
        excess += sumOf(excesses);
        weightedGap += sumOf(gaps);
    }
    return weightedGap / pSum + std::log1p(excess / pSum);
}

} // namespace
} // namespace headway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headway {

HWY_EXPORT(attendRow);
HWY_EXPORT(sigmoidRow);
HWY_EXPORT(normRow);
HWY_EXPORT(turnRow);
HWY_EXPORT(largestInRow);
HWY_EXPORT(logSumOfRow);
HWY_EXPORT(divergenceOfRows);

float attend(const float* query, const HeadMemory& memory, std::span<const Slot> path, float scale,
             float* weights, float* out, float cap) {
    return HWY_DYNAMIC_DISPATCH(attendRow)(query, memory, path, scale, weights, out, cap);
}

void sigmoidUnit(const float* x, const float* factors, int size, SigmoidArgument argument,
                 float* out) {
    HWY_DYNAMIC_DISPATCH(sigmoidRow)(x, factors, size, argument, out);
}

void rmsNorm(const float* x, std::span<const float> gain, double epsilon, float* out) {
    HWY_DYNAMIC_DISPATCH(normRow)(x, gain, nullptr, epsilon, out);
}

void layerNorm(const float* x, std::span<const float> gain, const float* bias, double epsilon,
               float* out) {
    HWY_DYNAMIC_DISPATCH(normRow)(x, gain, bias, epsilon, out);
}

void turn(float* x, int half, const float* cosines, const float* sines) {
    HWY_DYNAMIC_DISPATCH(turnRow)(x, half, cosines, sines);
}

std::int64_t indexOfLargest(std::span<const float> values) {
    return HWY_DYNAMIC_DISPATCH(largestInRow)(values);
}

double logSumExp(std::span<const float> values) {
    return HWY_DYNAMIC_DISPATCH(logSumOfRow)(values);
}

double softmaxDivergence(std::span<const float> p, std::span<const float> q) {
    return HWY_DYNAMIC_DISPATCH(divergenceOfRows)(p, q);
}

} // namespace headway
#endif
