#pragma once

#include <cstdint>

namespace headway {

/// The learning rate of every training, at a step that counts from 0. It rises in a line to `peak`
/// over `warmupSteps`, and then falls in a line toward 0.
inline double scheduledRate(double peak, std::int64_t step, std::int64_t steps,
                            std::int64_t warmupSteps = 0) {
    const bool rising = step < warmupSteps;
    return peak * static_cast<double>(rising ? step + 1 : steps - step) /
           static_cast<double>(rising ? warmupSteps + 1 : steps - warmupSteps);
}

} // namespace headway
