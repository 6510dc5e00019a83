#pragma once

#include "core/model/products_torch.h"
#include "core/model/tensors_torch.h"

#include <ATen/core/Tensor.h>

#include <optional>

namespace headway {

/// y = x·Wᵀ + b. On a CPU the weight is packed once, for oneDNN or for panel_product.h, which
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

    /// Only if it is trainable.
    const at::Tensor& weight() const { return m_weight; }
    const std::optional<at::Tensor>& bias() const { return m_bias; }

private:
    Placement m_placement{at::kCPU, at::kFloat};
    bool m_inPanels = false;
    PackedMatrix m_panels;
    at::Tensor m_weight;
    std::optional<at::Tensor> m_bias;
};

} // namespace headway
