#pragma once

#include <cstdint>
#include <string>

namespace headway {

/// How many more bytes this process can hope to use: what the system has free or can free, within
/// its container's limit and the budget.
std::int64_t availableMemory();

/// The most that the whole process should use, or 0 for no limit of its own. Activations spill to
/// disk before it is reached, and a model that would pass it is refused.
void setMemoryBudget(std::int64_t bytes);
std::int64_t memoryBudget();

/// From "24GB" or "512MiB". Throws InputError, calling the text `what`.
std::int64_t parseByteSize(const std::string& text, const std::string& what = "The memory budget");

} // namespace headway
