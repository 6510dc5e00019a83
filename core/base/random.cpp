#include "core/base/random.h"

#include <xxhash.h>

#include <cmath>
#include <numbers>

namespace headway {

Random::Random(std::uint64_t seed, std::string_view purpose)
    : m_state(XXH3_64bits_withSeed(purpose.data(), purpose.size(), seed)) {}

std::uint64_t Random::next() {
    std::uint64_t z = m_state += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
}

double Random::uniform() {
    return std::ldexp(static_cast<double>(next() >> 11), -53);
}

double Random::normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
}

std::size_t Random::below(std::size_t count) {
    return static_cast<std::size_t>(uniform() * static_cast<double>(count));
}

} // namespace headway
