#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

namespace headway {

/// The ends of Wilson's 95% interval around a share `p` of `n` trials.
inline std::pair<double, double> wilsonInterval(double p, double n) {
    constexpr double z = 1.959963984540054;
    const double centre = (p + z * z / (2 * n)) / (1 + z * z / n);
    const double half = z * std::sqrt(p * (1 - p) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    return {std::max(0.0, centre - half), std::min(1.0, centre + half)};
}

} // namespace headway
