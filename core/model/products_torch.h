#pragma once

#include "core/model/panel_product.h"

#include <ATen/core/Tensor.h>

#include <optional>
#include <span>

// panel_product.h on tensors, which are on the CPU.

namespace headway {

/// A matrix whose rows are laid out as lines by packed_product.h.
struct PackedMatrix {
    PanelType type = PanelType::Float32;
    at::Tensor words; ///< [groups, steps, group]
    at::Tensor units; ///< Undefined unless the words are int16.
    std::int64_t lines = 0;
    std::int64_t depth = 0;
};

/// For a weight [out, in] of any floating type, which is converted a few lines at a time.
PackedMatrix keptAsPanels(const at::Tensor& weight, PanelType type);

/// Some lines of panels that are not of a whole type, in float32.
at::Tensor linesOf(const PackedMatrix& panels, std::span<const std::int64_t> indices);

/// x·Wᵀ + b, in the precision of the panels; x and b are float32.
at::Tensor timesPanels(const at::Tensor& x, const PackedMatrix& panels,
                       const std::optional<at::Tensor>& bias);

/// The same for a float32 weight that is being trained, with its gradients computed alike.
at::Tensor trainedProduct(const at::Tensor& x, const at::Tensor& weight,
                          const std::optional<at::Tensor>& bias, PanelType type);

} // namespace headway
