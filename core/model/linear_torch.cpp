#include "core/model/linear_torch.h"

#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/linear.h>

namespace headway {
namespace {

/// These operators have no C++ header, and a libtorch built without oneDNN lacks them.
std::optional<c10::OperatorHandle> findOperator(const char* name) {
    return c10::Dispatcher::singleton().findSchema({name, ""});
}

/// Boxed, so that a change of a C++ signature between libtorch versions does not matter.
template <typename... Arguments>
c10::IValue call(const c10::OperatorHandle& handle, const Arguments&... arguments) {
    std::vector<c10::IValue> stack{arguments...};
    handle.callBoxed(stack);
    return stack.front();
}

struct OneDnn {
    std::optional<c10::OperatorHandle> pack = findOperator("mkldnn::_reorder_linear_weight");
    std::optional<c10::OperatorHandle> multiply = findOperator("mkldnn::_linear_pointwise");
    std::optional<c10::OperatorHandle> hasBFloat16 =
        findOperator("mkldnn::_is_mkldnn_bf16_supported");

    bool serves(const Placement& placement) const {
        return !placement.trainable && useCpuFastPath(placement.device) && pack && multiply &&
               (placement.matrixType == at::kFloat || (hasBFloat16 && call(*hasBFloat16).toBool()));
    }
};

const OneDnn& oneDnn() {
    static const OneDnn operators;
    return operators;
}

} // namespace

Linear::Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
               const Placement& placement)
    : m_weight(weight.to(placement.device, placement.matrixType).contiguous()) {
    if (bias) {
        m_bias = bias->to(placement.device, placement.matrixType);
    }
    if (oneDnn().serves(placement)) {
        // The layout for many rows also serves a few well; the reverse is not true.
        constexpr std::int64_t typicalRows = 512;
        m_weight = call(*oneDnn().pack, m_weight, typicalRows).toTensor();
    }
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
    const at::Tensor input = x.to(m_weight.scalar_type());
    if (!m_weight.is_mkldnn()) {
        return at::linear(input, m_weight, m_bias).to(at::kFloat);
    }
    const c10::List<std::optional<at::Scalar>> noScalars;
    return call(*oneDnn().multiply, input, m_weight, m_bias, "none", noScalars, "")
        .toTensor()
        .to(at::kFloat);
}

} // namespace headway
