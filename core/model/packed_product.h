#pragma once

#include <cstdint>

// Lays a matrix out for panel_product.h. A line is a row of the left matrix or a column of the
// right one: what a dot product runs along.
//
// In int16 each line is scaled to a Euclidean length of 32,767 and rounded. No dot product can then
// overflow 32 bits (Cauchy–Schwarz), so the sums are exact, and the only error is that rounding:
// √depth · 9e-6 of the line's length, against 1.6e-3 in bfloat16. A processor multiplies twice as
// many int16 as floats in one instruction.

namespace headway {

struct Packing {
    /// The lines that one call of `run` handles: whole strips, and whole panels.
    static constexpr std::int64_t chunkLines = 96;

    const float* values;
    std::int64_t lines;
    std::int64_t depth;
    /// Whether `values` is [depth, lines], not [lines, depth].
    bool transposed;
    std::int64_t group; ///< stripHeight or panelWidth; or 1 for pairs that are not transposed.
    float* words;       ///< [⌈lines / group⌉, wordCount(), group]
    /// [⌈lines / group⌉ · group]: the value of 1 in each line. Null unless they are int16.
    float* units;
    bool bfloat16 = false;

    /// Whether a word holds the values at k and at k + wordCount(), rather than one float32.
    bool inPairs() const { return units != nullptr || bfloat16; }
    std::int64_t wordCount() const { return inPairs() ? (depth + 1) / 2 : depth; }
    void run(std::int64_t chunk) const;
};

} // namespace headway
