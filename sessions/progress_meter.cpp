#include "sessions/progress_meter.h"

#include "core/base/format.h"

#include <cmath>

namespace headway {

std::string ProgressMeter::describe(const ProgressStep& step, Clock::time_point now) {
    if (step.stage != m_first.stage || step.done <= m_first.done) {
        m_first = step;
        m_start = now;
    }
    if (step.total <= 0) {
        return step.stage;
    }
    const auto share = [&](std::int64_t part, std::int64_t whole) {
        return static_cast<double>(part) / static_cast<double>(whole);
    };
    std::string text =
        concat(step.stage, " · ",
               step.inBytes ? concat(byteSize(step.done), " of ", byteSize(step.total))
                            : percent(share(step.done, step.total), 0));
    // Counted from the stage's first step, since a resumed download does not start at zero.
    const double elapsed = std::chrono::duration<double>(now - m_start).count();
    if (elapsed >= 1) {
        const double left = elapsed * share(step.total - step.done, step.done - m_first.done);
        text += concat(" · ", duration(std::ceil(left)), " left");
    }
    return text;
}

std::string duration(double seconds) {
    const long whole = std::lround(seconds);
    if (whole < 60) {
        return concat(whole, " s");
    }
    return whole < 3600 ? concat(whole / 60, " min ", whole % 60, " s")
                        : concat(whole / 3600, " h ", whole / 60 % 60, " min");
}

} // namespace headway
