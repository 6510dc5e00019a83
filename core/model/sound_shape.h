#pragma once

#include "core/base/array.h"

#include <algorithm>

namespace headway {

inline constexpr std::size_t mostTensorAxes = 64;

/// Whether sizes can be computed from a file's shape without overflow, also where an extent of 0
/// hides the others.
inline bool isSoundShape(const Shape& shape) {
    constexpr double mostElements = 0x1p47;
    double elements = 1;
    for (const std::int64_t extent : shape) {
        if (extent < 0) {
            return false;
        }
        elements *= std::max(static_cast<double>(extent), 1.0);
    }
    return shape.size() <= mostTensorAxes && elements <= mostElements;
}

} // namespace headway
