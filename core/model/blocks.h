#pragma once

#include <cstdint>

namespace headway {

/// How many blocks of `size` it takes to hold `count`.
constexpr std::int64_t blocksOf(std::int64_t count, std::int64_t size) {
    return (count + size - 1) / size;
}

} // namespace headway
