#pragma once

#include "core/probe/split.h"

namespace headway {

inline constexpr int foldCount = 2;

/// A seeded halving of the groups. Fold f is scored with what was fitted on the other half.
struct Folds {
    /// Each group's fold.
    std::vector<int> ofGroup;
    /// For each fold, each example's part: the fold itself is Test, and the other half is 80% Train
    /// and 20% Select.
    std::array<std::vector<Split>, foldCount> splits;
};

/// With `share` below 1, only that share of all groups (five at least) is Train or Select, and the
/// rest is Test too. The halves depend on nothing but the seed and the number of groups. Throws
/// InputError if there are too few groups, or a fold would be fitted on one class.
Folds makeFolds(const Dataset& data, std::uint64_t seed, double share = 1);

} // namespace headway
