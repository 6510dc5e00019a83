#pragma once

#include "core/model/spec.h"

#include <ATen/core/Tensor.h>

#include <optional>

// What happens to each token between matrix products. All tensors are contiguous float32.

namespace headway {

struct NormWeights {
    at::Tensor gain;
    std::optional<at::Tensor> bias;
};

/// [N, D] to [N, D], where D is the length of the gain.
at::Tensor normalise(const at::Tensor& x, const NormWeights& weights, const ModelSpec& spec);

/// Adds row `which` of `table` to the given rows of x, in place.
void addToRows(const at::Tensor& x, const at::Tensor& rows, const at::Tensor& table, int which);

/// cap·tanh(x / cap), or x for a cap of 0. It may change x.
at::Tensor softCap(const at::Tensor& x, float cap);

at::Tensor activate(const at::Tensor& x, Activation activation);

/// [N, M] to [N, M]; or, in a gated MLP, [N, 2·M] to activation(first half) ⊙ second half.
at::Tensor activate(const at::Tensor& x, const ModelSpec& spec);

} // namespace headway
