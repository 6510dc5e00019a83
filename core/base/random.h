#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace headway {

/// Seeded draws that are the same on every platform, which <random>'s distributions are not.
/// The generator is SplitMix64.
class Random {
public:
    /// Each purpose gets its own stream, so one seed can drive a whole run.
    Random(std::uint64_t seed, std::string_view purpose);

    std::uint64_t next();
    /// In [0, 1).
    double uniform();
    double normal();
    /// In [0, count).
    std::size_t below(std::size_t count);

    template <typename T>
    void shuffle(std::vector<T>& items) {
        for (std::size_t i = items.size(); i > 1; --i) {
            std::swap(items[i - 1], items[below(i)]);
        }
    }

private:
    std::uint64_t m_state;
};

} // namespace headway
