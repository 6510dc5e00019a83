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

at::ScalarType scalarType(Precision precision) {
    return precision == Precision::BFloat16 ? at::kBFloat16 : at::kFloat;
}

/// Nothing where libtorch multiplies better.
std::optional<PanelType> panelTypeFor(const at::Tensor& weight, const Placement& placement) {
    if (placement.precision == Precision::Int16 || placement.precision == Precision::Int8) {
        return placement.precision == Precision::Int8 ? PanelType::Int8 : PanelType::Int16;
    }
    if (!useCpuFastPath(placement.device) || !panelProductServes()) {
        return std::nullopt;
    }
    const bool pairsUp = !placement.trainable && weight.size(1) % 2 == 0;
    if (placement.precision == Precision::BFloat16) {
        if (hasAmx()) {
            return std::nullopt;
        }
        return pairsUp && !hasBFloat16() ? PanelType::StoredBFloat16 : PanelType::BFloat16;
    }
    // Widening is exact, so 16-bit weights give the same float32 products from half the memory.
    if (weight.scalar_type() == at::kBFloat16 && pairsUp) {
        return PanelType::StoredBFloat16;
    }
    return weight.scalar_type() == at::kHalf && !placement.trainable ? PanelType::StoredFloat16
                                                                     : PanelType::Float32;
}

} // namespace

Linear::Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
               const Placement& placement)
    : m_placement(placement), m_panelType(panelTypeFor(weight, placement)) {
    // Training keeps its weights in float32, and rounds them for each product.
    const at::ScalarType stored =
        placement.trainable || m_panelType ? at::kFloat : scalarType(placement.precision);
    if (bias) {
        m_bias = bias->to(placement.device, stored);
    }
    if (m_panelType && !placement.trainable) {
        m_panels = keptAsPanels(weight, *m_panelType);
        return;
    }
    m_weight = weight.to(placement.device, stored).contiguous();
    if (useCpuFastPath(placement.device) && !placement.trainable && oneDnn().serves(stored)) {
        // The layout for many rows also serves a few well; the reverse is not true.
        constexpr std::int64_t typicalRows = 512;
        m_weight = call(*oneDnn().pack, m_weight, typicalRows).toTensor();
    }
}

bool Linear::keeps(const at::Tensor& weight) const {
    if (!m_panelType || m_placement.trainable) {
        return false;
    }
    return *m_panelType == PanelType::Float32 || *m_panelType == PanelType::StoredFloat16 ||
           (weight.scalar_type() == at::kBFloat16 &&
            (*m_panelType == PanelType::BFloat16 || *m_panelType == PanelType::StoredBFloat16));
}

at::Tensor Linear::rows(std::span<const std::int64_t> indices) const {
    return linesOf(m_panels, indices);
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
    if (m_panelType) {
        return m_placement.trainable ? trainedProduct(x, m_weight, m_bias, *m_panelType)
                                     : timesPanels(x, m_panels, m_bias);
    }
    const at::ScalarType type = scalarType(m_placement.precision);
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
