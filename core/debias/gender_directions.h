#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/probe/score.h"

// Where gender lies in sentence vectors. `twins` is [n, 2, D]: each sentence and its swapped copy.

namespace headway {

struct GenderDirections {
    Array directions; ///< [k, D], orthonormal.
    /// Sent-Debias: each component's share of the variance. It goes on to the tenth if k is less.
    std::vector<double> variance{};
    /// INLP: a new classifier's on the held-out twins, with 0 to k directions removed.
    std::vector<Score> accuracy{};
};

/// Sent-Debias: the principal components of the unit vectors, each less its twin's mean. Throws
/// InputError if the vectors span fewer than `count`.
GenderDirections principalDirections(const Array& twins, int count);

/// INLP: the weights of one logistic classifier after another, each fitted on what the earlier ones
/// leave. Twins are female and then male, and the last `heldOut` of them are only scored. It stops
/// early once the two genders have one mean, where the best weights are zero.
GenderDirections classifierDirections(const Array& twins, std::int64_t heldOut, int rounds,
                                      const Progress& progress);

} // namespace headway
