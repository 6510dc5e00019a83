#pragma once

#include <ATen/core/Tensor.h>

namespace headway {

/// The true rows' mean less the false rows' mean. x [P, n, d] and labels [n] give [P, d].
at::Tensor massMeanDirection(const at::Tensor& x, const at::Tensor& labels);

/// The centred rows' xᵀx: [P, n, d] to [P, d, d].
at::Tensor scatterOf(const at::Tensor& x);

/// [P, 3 (ScatterAxes), d, 2]: each plot's two orthonormal axes, pointing toward the true class.
/// `x`, its `scatter` and `labels` are the training rows, and `probeWeights` [P, d] were fitted on
/// them.
at::Tensor plotAxes(const at::Tensor& x, const at::Tensor& scatter, const at::Tensor& labels,
                    const at::Tensor& probeWeights);

} // namespace headway
