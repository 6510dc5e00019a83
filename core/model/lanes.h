#pragma once

#include <cstdint>

// What the hand-written CPU loops share.

#if defined(__x86_64__)
/// For a function that is called only where hasAvx2().
#define HEADWAY_AVX2 __attribute__((target("avx2,fma")))
#else
#define HEADWAY_AVX2
#endif

#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
/// Compiled twice, for AVX2 and for any x86-64, and chosen when the program loads.
#define HEADWAY_WIDE_SIMD __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define HEADWAY_WIDE_SIMD
#endif

namespace headway {

inline constexpr int lanes = 8;
using Lanes = float __attribute__((vector_size(lanes * sizeof(float))));
using WholeLanes = std::int32_t __attribute__((vector_size(sizeof(Lanes))));

/// Adding 1.5·2²³ rounds a float to a whole number, and leaves that in its low bits.
inline constexpr float rounder = 12582912;

} // namespace headway
