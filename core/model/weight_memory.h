#pragma once

#include <cstddef>
#include <memory>

namespace headway {

/// Memory for a matrix that is read whole at every step: right after the last that was asked for,
/// and in huge pages where the system allows. Throws std::bad_alloc.
std::shared_ptr<std::byte> weightMemory(std::size_t bytes);

} // namespace headway
