#pragma once

#include <cstdint>
#include <string>

namespace headway {

/// One of `count` shares of a job. The default one is the whole job.
struct Shard {
    static constexpr int most = 10'000;

    int index = 0;
    int count = 1;

    /// From "I/N". N/N is 0/N, so that a job array may count from 0 or from 1. Throws InputError.
    static Shard parse(const std::string& text);
    std::string name() const;

    /// Items take turns, so that every shard gets its part of the long ones.
    bool owns(std::size_t item) const { return static_cast<int>(item % count) == index; }
    /// Rows are cut into runs instead, since neighbours share their first tokens.
    std::int64_t firstRow(std::int64_t rows) const { return rows * index / count; }
    std::int64_t rowCount(std::int64_t rows) const {
        return rows * (index + 1) / count - firstRow(rows);
    }
};

} // namespace headway
