#pragma once

#include <chrono>

namespace headway {

/// Thins a stream of updates to what a screen can show, so that a fast job cannot flood the event
/// loop. Each update must stand in for all before it, and the job's result for the last.
class Pace {
public:
    using Clock = std::chrono::steady_clock;
    static constexpr std::chrono::milliseconds interval{30};

    /// Whether to send this update: if it is `urgent`, the first, or an interval after the last.
    bool admits(bool urgent, Clock::time_point now = Clock::now()) {
        if (!urgent && now < m_next) {
            return false;
        }
        m_next = now + interval;
        return true;
    }

private:
    Clock::time_point m_next;
};

} // namespace headway
