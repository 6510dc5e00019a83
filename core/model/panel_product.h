#pragma once

#include <cstdint>

// Matrix products for processors with AVX2, on matrices that packed_product.h has laid out in the
// order that they are read. In float32 they serve AMD processors with no AVX-512, where this kernel
// is about a quarter faster than oneDNN's. In int16 they serve all.

namespace headway {

inline constexpr std::int64_t panelWidth = 16;
inline constexpr std::int64_t stripHeight = 6;

/// Whether this is such an AMD processor. HEADWAY_ONEDNN says that it is not.
bool panelProductServes();
bool hasAvx2();

/// Lays `rows` (at most stripHeight) rows of length `depth` out as [depth, stripHeight].
void packStrip(const float* x, std::int64_t rows, std::int64_t depth, float* strip);

struct PanelProduct {
    const float* strips; ///< [⌈rows / stripHeight⌉, depth, stripHeight]
    const float* panels; ///< [⌈columns / panelWidth⌉, depth, panelWidth], padded with zeros.
    const float* bias;   ///< [columns]; may be null.
    float* out;          ///< [rows, columns]
    std::int64_t rows;
    std::int64_t depth;
    std::int64_t columns;
    /// If these are not null, each 32-bit word of the matrices is two int16, and these are the
    /// value of 1 in each row and in each column. The second is padded to whole panels.
    const float* rowUnits = nullptr;
    const float* columnUnits = nullptr;

    /// Fills the columns of the panels from `begin` up to `end`.
    void run(std::int64_t begin, std::int64_t end) const;

private:
    void fillTile(std::int64_t row, std::int64_t column) const;
};

} // namespace headway
