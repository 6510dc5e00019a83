#pragma once

#include <ATen/core/Tensor.h>

#include <optional>

// panel_product.h on tensors, which are float32 and on the CPU.

namespace headway {

/// A matrix whose rows are laid out as lines by packed_product.h.
struct PackedMatrix {
    at::Tensor words;
    at::Tensor units; ///< Undefined unless the words are int16.
    std::int64_t lines = 0;
};

/// For [out, in], which may be the transpose of a contiguous matrix at no cost.
PackedMatrix asPanels(const at::Tensor& matrix, bool int16);

/// x·Wᵀ + b, in the precision of the panels.
at::Tensor timesPanels(const at::Tensor& x, const PackedMatrix& panels,
                       const std::optional<at::Tensor>& bias);

/// The same for a weight that is being trained, with its gradients computed alike.
at::Tensor trainedProduct(const at::Tensor& x, const at::Tensor& weight,
                          const std::optional<at::Tensor>& bias, bool int16);

} // namespace headway
