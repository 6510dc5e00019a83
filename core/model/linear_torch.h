#pragma once

#include "core/model/tensors_torch.h"

#include <ATen/core/Tensor.h>

#include <optional>

namespace headway {

/// y = x·Wᵀ + b, for inference. On a CPU the weight is packed for oneDNN once, which spares every
/// product the repacking that at::linear does; elsewhere it is at::linear.
class Linear {
public:
    Linear() = default;
    /// weight [out, in], bias [out].
    Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
           const Placement& placement);

    /// [N, in] to [N, out], both float32.
    at::Tensor operator()(const at::Tensor& x) const;

private:
    at::Tensor m_weight;
    std::optional<at::Tensor> m_bias;
};

} // namespace headway
