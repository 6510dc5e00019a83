#pragma once

#include "core/base/progress.h"

#include <memory>
#include <set>

namespace headway {

/// For work that reads its inputs more than once. Copies of the result share what was said.
inline Progress withoutRepeatedWarnings(const Progress& progress) {
    const auto said = std::make_shared<std::set<std::string>>();
    return {progress.onStep, [progress, said](const std::string& message) {
                if (said->insert(message).second) {
                    progress.warn(message);
                }
            }};
}

} // namespace headway
