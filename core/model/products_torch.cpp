#include "core/model/products_torch.h"

#include "core/model/packed_product.h"
#include "core/model/panel_product.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <torch/csrc/autograd/custom_function.h>

namespace headway {
namespace {

std::int64_t blocksOf(std::int64_t count, std::int64_t size) {
    return (count + size - 1) / size;
}

float* dataOf(const at::Tensor& tensor) {
    return tensor.defined() ? tensor.data_ptr<float>() : nullptr;
}

PackedMatrix pack(const at::Tensor& matrix, std::int64_t group, bool int16) {
    const bool transposed = !matrix.is_contiguous() && matrix.t().is_contiguous();
    const at::Tensor source = transposed ? matrix : matrix.contiguous();
    const std::int64_t groups = blocksOf(matrix.size(0), group);
    PackedMatrix packed{.units = int16 ? at::empty({groups * group}, at::kFloat) : at::Tensor(),
                        .lines = matrix.size(0)};
    Packing packing{.values = source.const_data_ptr<float>(),
                    .lines = packed.lines,
                    .depth = matrix.size(1),
                    .transposed = transposed,
                    .group = group,
                    .words = nullptr,
                    .units = dataOf(packed.units)};
    packed.words = at::empty({groups, packing.wordCount(), group}, at::kFloat);
    packing.words = dataOf(packed.words);
    at::parallel_for(0, blocksOf(packed.lines, Packing::chunkLines), 1,
                     [&](std::int64_t begin, std::int64_t end) {
                         for (std::int64_t chunk = begin; chunk < end; ++chunk) {
                             packing.run(chunk);
                         }
                     });
    return packed;
}

struct TrainedProduct : torch::autograd::Function<TrainedProduct> {
    using Context = torch::autograd::AutogradContext;
    using Tensors = torch::autograd::variable_list;

    static at::Tensor forward(Context* context, const at::Tensor& x, const at::Tensor& weight,
                              const std::optional<at::Tensor>& bias, bool int16) {
        context->save_for_backward({x, weight});
        context->saved_data["int16"] = int16;
        context->saved_data["bias"] = bias.has_value();
        return timesPanels(x, asPanels(weight, int16), bias);
    }

    static Tensors backward(Context* context, const Tensors& gradients) {
        const Tensors saved = context->get_saved_variables();
        const bool int16 = context->saved_data["int16"].toBool();
        const at::Tensor gradient = gradients[0].contiguous();
        return {timesPanels(gradient, asPanels(saved[1].t(), int16), std::nullopt),
                timesPanels(gradient.t(), asPanels(saved[0].t(), int16), std::nullopt),
                context->saved_data["bias"].toBool() ? gradient.sum(0) : at::Tensor(),
                at::Tensor()};
    }
};

} // namespace

PackedMatrix asPanels(const at::Tensor& matrix, bool int16) {
    return pack(matrix, panelWidth, int16);
}

at::Tensor timesPanels(const at::Tensor& x, const PackedMatrix& panels,
                       const std::optional<at::Tensor>& bias) {
    const PackedMatrix strips = pack(x, stripHeight, panels.units.defined());
    at::Tensor result = at::empty({strips.lines, panels.lines}, at::kFloat);
    const PanelProduct product{.strips = dataOf(strips.words),
                               .panels = dataOf(panels.words),
                               .bias = bias ? dataOf(*bias) : nullptr,
                               .out = dataOf(result),
                               .rows = strips.lines,
                               .depth = strips.words.size(1),
                               .columns = panels.lines,
                               .rowUnits = dataOf(strips.units),
                               .columnUnits = dataOf(panels.units)};
    at::parallel_for(0, panels.words.size(0), 1,
                     [&](std::int64_t begin, std::int64_t end) { product.run(begin, end); });
    return result;
}

at::Tensor trainedProduct(const at::Tensor& x, const at::Tensor& weight,
                          const std::optional<at::Tensor>& bias, bool int16) {
    return TrainedProduct::apply(x, weight, bias, int16);
}

} // namespace headway
