#pragma once

#include "core/model/products_torch.h"
#include "core/model/tensors_torch.h"

#include <ATen/core/Tensor.h>

#include <optional>

namespace headway {

/// y = x·Wᵀ + b. On a CPU the weight is packed once, for panel_product.h or for oneDNN, which
/// spares every product the repacking that at::linear does. Training packs it for each
/// product where panel_product.h serves. Elsewhere it is at::linear.
class Linear {
public:
    Linear() = default;
    /// weight [out, in], bias [out].
    Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
           const Placement& placement);

    /// [N, in] to [N, out], both float32.
    at::Tensor operator()(const at::Tensor& x) const;

    /// Whether it holds this weight unrounded, so that `rows` can stand in for a copy of it.
    bool keeps(const at::Tensor& weight) const;
    /// [n, in] of such a weight, in float32.
    at::Tensor rows(std::span<const std::int64_t> indices) const;

    /// Only if it is trainable.
    const at::Tensor& weight() const { return m_weight; }
    const std::optional<at::Tensor>& bias() const { return m_bias; }

private:
    Placement m_placement{at::kCPU, Precision::Float32};
    std::optional<PanelType> m_panelType;
    PackedMatrix m_panels;
    at::Tensor m_weight;
    std::optional<at::Tensor> m_bias;
};

} // namespace headway
