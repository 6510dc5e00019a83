#pragma once

#include <cstdint>

// Matrix products on matrices that packed_product.h has laid out in the order that they are read.
// A few rows run at the speed of memory, and many at that of the multipliers.

namespace headway {

inline constexpr std::int64_t panelWidth = 16;
inline constexpr std::int64_t stripHeight = 6;
/// How many pairs of 8-bit weights in a column share a unit.
inline constexpr std::int64_t pairsPerUnit = 16;

/// Whether this processor has AVX2. HEADWAY_ONEDNN says that it has not.
bool panelProductServes();
bool hasAvx2();
/// Whether the processor multiplies pairs of bfloat16 in vectors, and in AMX's tiles.
bool hasBFloat16();
bool hasAmx();

/// Lays `rows` (at most stripHeight) rows of length `depth` out as [depth, stripHeight].
void packStrip(const float* x, std::int64_t rows, std::int64_t depth, float* strip);

/// What the rows and the panels hold at each step of the depth. A pair is the values at k and at
/// k + depth, the first in the low half.
enum class PanelType {
    Float32,
    /// Pairs in both.
    Int16,
    BFloat16,
    /// Rows of float32, twice `depth` long, and panels of pairs.
    StoredBFloat16,
    /// Rows of float32.
    StoredFloat16,
    /// Rows of int16 pairs, and panels of int8 pairs. Before every pairsPerUnit steps, a panel has
    /// one of the same size with their units in bfloat16.
    Int8,
};

struct PanelProduct {
    const float* strips; ///< [⌈rows / stripHeight⌉, depth, stripHeight]
    const float* panels; ///< [⌈columns / panelWidth⌉, depth, panelWidth], padded with zeros.
    const float* bias;   ///< [columns]; may be null.
    float* out;          ///< [rows, columns]
    std::int64_t rows;
    std::int64_t depth;
    std::int64_t columns;
    /// The value of 1 in each row and in each column of int16. The second is padded to whole
    /// panels. With both, the type is Int16.
    const float* rowUnits = nullptr;
    const float* columnUnits = nullptr;
    PanelType type = PanelType::Float32;
    /// Whether `strips` holds one row after another instead.
    bool plainRows = false;

    /// Fills the columns of the panels from `begin` up to `end`; fastest for an even number.
    void run(std::int64_t begin, std::int64_t end) const;
};

} // namespace headway
