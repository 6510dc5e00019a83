#include "core/model/linear_torch.h"

#include "core/model/panel_product.h"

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

    bool serves(at::ScalarType type) const {
        return pack && multiply &&
               (type == at::kFloat || (hasBFloat16 && call(*hasBFloat16).toBool()));
    }
};

const OneDnn& oneDnn() {
    static const OneDnn operators;
    return operators;
}

} // namespace

Linear::Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
               const Placement& placement)
    : m_placement(placement) {
    // Training keeps its weights in float32, and rounds them for each product.
    const at::ScalarType stored = placement.trainable ? at::kFloat : placement.matrixType;
    if (bias) {
        m_bias = bias->to(placement.device, stored);
    }
    const bool fast = useCpuFastPath(placement.device);
    m_inPanels =
        placement.int16 || (fast && placement.matrixType == at::kFloat && panelProductServes());
    if (m_inPanels && !placement.trainable) {
        m_panels = asPanels(weight.to(at::kFloat), placement.int16);
        return;
    }
    m_weight = weight.to(placement.device, stored).contiguous();
    if (fast && !placement.trainable && oneDnn().serves(stored)) {
        // The layout for many rows also serves a few well; the reverse is not true.
        constexpr std::int64_t typicalRows = 512;
        m_weight = call(*oneDnn().pack, m_weight, typicalRows).toTensor();
    }
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
    if (m_inPanels) {
        return m_placement.trainable ? trainedProduct(x, m_weight, m_bias, m_placement.int16)
                                     : timesPanels(x, m_panels, m_bias);
    }
    const at::ScalarType type = m_placement.matrixType;
    if (!m_weight.is_mkldnn()) {
        const auto bias = m_bias ? std::optional(m_bias->to(type)) : std::nullopt;
        return at::linear(x.to(type), m_weight.to(type), bias).to(at::kFloat);
    }
    const c10::List<std::optional<at::Scalar>> noScalars;
    return call(*oneDnn().multiply, x.to(type), m_weight, m_bias, "none", noScalars, "")
        .toTensor()
        .to(at::kFloat);
}

} // namespace headway
