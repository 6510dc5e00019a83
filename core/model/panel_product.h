#pragma once

#include <cstdint>

// Float32 matrix products for AMD processors with AVX2 and no AVX-512, where this kernel is about a
// quarter faster than oneDNN's. Both matrices are first laid out in the order that it reads them.

namespace headway {

inline constexpr std::int64_t panelWidth = 16;
inline constexpr std::int64_t stripHeight = 6;

/// Whether this is such a processor. HEADWAY_ONEDNN says that it is not.
bool panelProductServes();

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

    /// Fills the columns of the panels from `begin` up to `end`.
    void run(std::int64_t begin, std::int64_t end) const;
};

} // namespace headway
