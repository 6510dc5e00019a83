#pragma once

#include "core/base/files.h"

#include <cstdint>

namespace headway {

/// A size such as "24GB" in this variable is what availableMemory() answers.
inline constexpr const char* freeMemoryVariable = "HEADWAY_FREE_MEMORY";

/// The least that is left of the system's memory, of the limit of any control group that this
/// process is in, and of its address space, as proc/ and sys/ under `root` tell it.
std::int64_t memoryLeftUnder(const Path& root);

/// What this process has in memory now; 0 where the system does not say.
std::int64_t residentMemory();

/// Hands back to the system what the allocator has kept, as of a model that was let go.
void returnFreedMemory();

} // namespace headway
