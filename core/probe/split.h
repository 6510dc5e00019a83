#pragma once

#include "core/data/dataset.h"

#include <array>
#include <cstdint>
#include <initializer_list>
#include <vector>

namespace headway {

/// Probes are fitted on Train and ranked on Select. Nothing is fitted or chosen on Test.
enum class Split { Train, Select, Test };
constexpr auto enumNames(Split /*tag*/) {
    return std::array{"train", "select", "test"};
}

/// Indices into Dataset::examples.
using Rows = std::vector<std::int64_t>;

/// Each example's split: a seeded 60/20/20 division of the groups. It depends on nothing but the
/// seed and the number of groups. Throws InputError if the data cannot be probed.
std::vector<Split> splitByGroup(const Dataset& data, std::uint64_t seed);

/// The rows in any of `parts`, in order.
Rows rowsIn(const std::vector<Split>& split, std::initializer_list<Split> parts);

} // namespace headway
