#pragma once

// Comes before Highway in every file that uses it. Each such file is compiled for AVX-512, for AVX2
// and for any processor, and the best that this one runs is chosen at the first call.
// The bits below HWY_AVX3 are its variants, whose extra instructions the panels pick themselves.

#define HWY_DISABLED_TARGETS                                                                       \
    ((HWY_AVX3 - 1) | HWY_SSSE3 | HWY_SSE4 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 |     \
     HWY_RVV)
