#pragma once

#include "core/base/progress.h"

#include <chrono>
#include <string>

namespace headway {

/// Words a job's steps, with the time that its current stage has left.
class ProgressMeter {
public:
    using Clock = std::chrono::steady_clock;

    /// "Reading activations · 62% · 11 s left"
    std::string describe(const ProgressStep& step, Clock::time_point now = Clock::now());

private:
    ProgressStep m_first;
    Clock::time_point m_start;
};

/// "11 s", "2 min 5 s", "1 h 20 min".
std::string duration(double seconds);

} // namespace headway
