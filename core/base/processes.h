#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>

namespace headway {

std::string hostName();
/// Eight digits, the same for all who share process numbers: one machine, or one container.
std::string machineTag();

/// Whether a process of this machine is gone, or has died and not yet been reaped. Given a time at
/// which it was running, a younger process that has taken its number does not count as it.
bool processHasEnded(int process,
                     std::optional<std::chrono::system_clock::time_point> ranAt = std::nullopt);

/// Whether a process that this user may look into has the file open.
bool isOpenSomewhere(const std::filesystem::path& file);

} // namespace headway
