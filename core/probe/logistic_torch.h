#pragma once

#include "core/probe/split.h"

#include <ATen/core/Tensor.h>

namespace headway {

/// P linear classifiers, in float64.
struct LinearProbes {
    at::Tensor weights; ///< [P, d]
    at::Tensor biases;  ///< [P]

    /// [P, n, d] to [P, n].
    at::Tensor margins(const at::Tensor& x) const;
};

/// [n], 0 or 1, in float64.
at::Tensor labelsOf(const Dataset& data, const Rows& rows);

/// Minimises ½|w|² + Σ log(1 + exp(−s·(w·x + b))) for all P problems at once, by Newton's method
/// with a line search for each. x is [P, n, d] and labels are [n], 0 or 1, both float64.
/// A caller that has the centred rows' xᵀx, [P, d, d], saves the cost of the first Hessian.
LinearProbes fitLogistic(const at::Tensor& x, const at::Tensor& labels,
                         const at::Tensor& scatter = {});

} // namespace headway
