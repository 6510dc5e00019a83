#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace headway {

struct ProgressStep {
    std::string stage; ///< In the user's words: "Reading activations".
    std::int64_t done = 0;
    std::int64_t total = 0; ///< 0 when unknown.
    bool inBytes = false;
};

/// How long work talks to whoever runs it. The default one listens to nothing.
///
/// step() is also the point where work yields: it may throw Cancelled, and it may run more urgent
/// jobs on the same thread before it returns. So call it often, and never inside a transaction.
struct Progress {
    std::function<void(const ProgressStep&)> onStep;
    std::function<void(const std::string&)> onWarning;

    void step(const ProgressStep& update) const {
        if (onStep) {
            onStep(update);
        }
    }
    void warn(const std::string& message) const {
        if (onWarning) {
            onWarning(message);
        }
    }
};

} // namespace headway
