#pragma once

#include <cstdint>

namespace headway {

/// How many more bytes this process can hope to use: what the system has free or can free, within
/// its container's limit.
std::int64_t availableMemory();

} // namespace headway
