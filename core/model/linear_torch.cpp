#include "core/model/linear_torch.h"

#include "core/model/panel_product.h"

#include <ATen/Parallel.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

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

std::int64_t blocksOf(std::int64_t count, std::int64_t size) {
    return (count + size - 1) / size;
}

/// [out, in] to PanelProduct's panels.
at::Tensor asPanels(const at::Tensor& weight) {
    const std::int64_t whole = weight.size(0) / panelWidth;
    at::Tensor panels =
        at::zeros({blocksOf(weight.size(0), panelWidth), weight.size(1), panelWidth}, at::kFloat);
    panels.narrow(0, 0, whole)
        .copy_(weight.narrow(0, 0, whole * panelWidth).unflatten(0, {whole, panelWidth}).mT());
    if (const at::Tensor rest = weight.slice(0, whole * panelWidth); rest.size(0) > 0) {
        panels[whole].narrow(1, 0, rest.size(0)).copy_(rest.t());
    }
    return panels;
}

at::Tensor timesPanels(const at::Tensor& x, const at::Tensor& panels,
                       const std::optional<at::Tensor>& bias, std::int64_t columns) {
    const std::int64_t rows = x.size(0);
    const std::int64_t depth = x.size(1);
    const at::Tensor strips =
        at::empty({blocksOf(rows, stripHeight), depth, stripHeight}, at::kFloat);
    const float* in = x.const_data_ptr<float>();
    float* packed = strips.data_ptr<float>();
    at::parallel_for(0, strips.size(0), 4, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin * stripHeight; row < end * stripHeight; row += stripHeight) {
            packStrip(in + row * depth, std::min(stripHeight, rows - row), depth,
                      packed + row * depth);
        }
    });
    at::Tensor result = at::empty({rows, columns}, at::kFloat);
    const PanelProduct product{packed,
                               panels.const_data_ptr<float>(),
                               bias ? bias->const_data_ptr<float>() : nullptr,
                               result.data_ptr<float>(),
                               rows,
                               depth,
                               columns};
    at::parallel_for(0, panels.size(0), 1,
                     [&](std::int64_t begin, std::int64_t end) { product.run(begin, end); });
    return result;
}

} // namespace

Linear::Linear(const at::Tensor& weight, const std::optional<at::Tensor>& bias,
               const Placement& placement)
    : m_outputs(weight.size(0)) {
    if (bias) {
        m_bias = bias->to(placement.device, placement.matrixType);
    }
    const bool packs = !placement.trainable && useCpuFastPath(placement.device);
    if (packs && placement.matrixType == at::kFloat && panelProductServes()) {
        m_weight = asPanels(weight);
        return;
    }
    m_weight = weight.to(placement.device, placement.matrixType).contiguous();
    if (packs && oneDnn().serves(placement.matrixType)) {
        // The layout for many rows also serves a few well; the reverse is not true.
        constexpr std::int64_t typicalRows = 512;
        m_weight = call(*oneDnn().pack, m_weight, typicalRows).toTensor();
    }
}

at::Tensor Linear::operator()(const at::Tensor& x) const {
    const at::Tensor input = x.to(m_weight.scalar_type());
    if (m_weight.dim() == 3) {
        return timesPanels(input.contiguous(), m_weight, m_bias, m_outputs);
    }
    if (!m_weight.is_mkldnn()) {
        return at::linear(input, m_weight, m_bias).to(at::kFloat);
    }
    const c10::List<std::optional<at::Scalar>> noScalars;
    return call(*oneDnn().multiply, input, m_weight, m_bias, "none", noScalars, "")
        .toTensor()
        .to(at::kFloat);
}

} // namespace headway
