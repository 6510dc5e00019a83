#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace headway {

using Words = std::vector<std::string>;

struct NgramMatch {
    std::size_t shared = 0; ///< Each n-gram as often as the side with fewer of it has it.
    std::size_t inAnswer = 0;
    std::size_t inReference = 0;

    /// Each is 0 if nothing is shared.
    double precision() const;
    double recall() const;
    double f1() const;
};

NgramMatch matchNgrams(const Words& answer, const Words& reference, std::size_t order);

} // namespace headway
