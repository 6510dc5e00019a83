#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace headway {

std::string hostName();

/// Whether a process of this machine is gone, or has died and not yet been reaped. Given a time at
/// which it was running, a younger process that has taken its number does not count as it.
bool processHasEnded(int process,
                     std::optional<std::chrono::system_clock::time_point> ranAt = std::nullopt);

} // namespace headway
