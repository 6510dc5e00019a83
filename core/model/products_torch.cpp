#include "core/model/products_torch.h"

#include "core/model/blocks.h"
#include "core/model/packed_product.h"
#include "core/model/weight_memory.h"

#include <ATen/Parallel.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/stack.h>
#include <torch/csrc/autograd/custom_function.h>

namespace headway {
namespace {

float* dataOf(const at::Tensor& tensor) {
    return tensor.defined() ? static_cast<float*>(tensor.data_ptr()) : nullptr;
}

bool isTransposed(const at::Tensor& matrix) {
    return !matrix.is_contiguous() && matrix.t().is_contiguous();
}

/// From float32 to Float32, Int16 or BFloat16. The transpose of a contiguous matrix costs no more.
PackedMatrix pack(const at::Tensor& matrix, std::int64_t group, PanelType type) {
    const bool transposed = isTransposed(matrix);
    const at::Tensor source = transposed ? matrix : matrix.contiguous();
    const std::int64_t groups = blocksOf(matrix.size(0), group);
    PackedMatrix packed{.type = type, .lines = matrix.size(0), .depth = matrix.size(1)};
    if (type == PanelType::Int16) {
        packed.units = at::empty({groups * group}, at::kFloat);
    }
    Packing packing{.values = source.const_data_ptr<float>(),
                    .lines = packed.lines,
                    .depth = packed.depth,
                    .transposed = transposed,
                    .group = group,
                    .words = nullptr,
                    .units = dataOf(packed.units),
                    .bfloat16 = type == PanelType::BFloat16};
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

/// Float32 panels [P, depth, panelWidth] as PanelType::Int8 lays them out, in 16-bit elements.
at::Tensor quantised(const at::Tensor& panels) {
    constexpr float largest = 127;
    const std::int64_t half = blocksOf(panels.size(1), 2);
    const std::int64_t blocks = blocksOf(half, pairsPerUnit);
    const auto inBlocks = [&](const at::Tensor& part) {
        return at::constant_pad_nd(part, {0, 0, 0, blocks * pairsPerUnit - part.size(1)})
            .unflatten(1, {blocks, pairsPerUnit});
    };
    const at::Tensor lows = inBlocks(panels.slice(1, 0, half));
    const at::Tensor highs = inBlocks(panels.slice(1, half));
    // Enlarged by more than bfloat16 can round off, so that no weight passes the largest byte.
    const at::Tensor units = lows.abs()
                                 .maximum(highs.abs())
                                 .amax(2, /*keepdim=*/true)
                                 .mul_(1.004F / largest)
                                 .to(at::kBFloat16);
    const at::Tensor divisors = units.to(at::kFloat).clamp_min_(1e-37);
    const auto bytes = [&](const at::Tensor& x) { return x.div(divisors).round_().to(at::kShort); };
    const at::Tensor pairs = bytes(highs).mul_(256).add_(bytes(lows).bitwise_and_(255));
    return at::cat({units.view(at::kShort), pairs}, 2).flatten(1, 2);
}

PackedMatrix asPanels(const at::Tensor& matrix, PanelType type) {
    const PanelType packedAs = type == PanelType::StoredBFloat16 ? PanelType::BFloat16
                               : type == PanelType::StoredFloat16 || type == PanelType::Int8
                                   ? PanelType::Float32
                                   : type;
    PackedMatrix panels = pack(matrix, panelWidth, packedAs);
    panels.type = type;
    if (type == PanelType::StoredFloat16) {
        panels.words = panels.words.to(at::kHalf);
    } else if (type == PanelType::Int8) {
        panels.words = quantised(panels.words);
    }
    return panels;
}

/// The left side of a product with panels of this type.
PackedMatrix asRows(const at::Tensor& x, PanelType type) {
    const bool whole = type == PanelType::Int16 || type == PanelType::Int8;
    const PanelType own = whole                         ? PanelType::Int16
                          : type == PanelType::BFloat16 ? type
                                                        : PanelType::Float32;
    if (isTransposed(x)) {
        return pack(x, stripHeight, own);
    }
    return own == PanelType::Float32 ? PackedMatrix{.words = x.contiguous()} : pack(x, 1, own);
}

struct TrainedProduct : torch::autograd::Function<TrainedProduct> {
    using Context = torch::autograd::AutogradContext;
    using Tensors = torch::autograd::variable_list;

    static at::Tensor forward(Context* context, const at::Tensor& x, const at::Tensor& weight,
                              const std::optional<at::Tensor>& bias, std::int64_t type) {
        context->save_for_backward({x, weight});
        context->saved_data["type"] = type;
        context->saved_data["bias"] = bias.has_value();
        return timesPanels(x, asPanels(weight, static_cast<PanelType>(type)), bias);
    }

    static Tensors backward(Context* context, const Tensors& gradients) {
        const Tensors saved = context->get_saved_variables();
        const auto type = static_cast<PanelType>(context->saved_data["type"].toInt());
        const at::Tensor gradient = gradients[0].contiguous();
        return {timesPanels(gradient, asPanels(saved[1].t(), type), std::nullopt),
                timesPanels(gradient.t(), asPanels(saved[0].t(), type), std::nullopt),
                context->saved_data["bias"].toBool() ? gradient.sum(0) : at::Tensor(),
                at::Tensor()};
    }
};

} // namespace

PackedMatrix keptAsPanels(const at::Tensor& weight, PanelType type) {
    constexpr std::int64_t linesAtOnce = 4 * Packing::chunkLines;
    PackedMatrix whole{.type = type, .lines = weight.size(0), .depth = weight.size(1)};
    const std::int64_t panels = blocksOf(whole.lines, panelWidth);
    std::vector<at::Tensor> units;
    for (std::int64_t line = 0; line < whole.lines; line += linesAtOnce) {
        const PackedMatrix part =
            asPanels(weight.slice(0, line, line + linesAtOnce).to(at::kFloat), type);
        if (line == 0) {
            const auto memory = weightMemory(panels * part.words[0].nbytes());
            whole.words = at::from_blob(
                memory.get(), {panels, part.words.size(1), panelWidth},
                [memory](void* /*start*/) {}, part.words.options());
        }
        whole.words.narrow(0, line / panelWidth, part.words.size(0)).copy_(part.words);
        units.push_back(part.units);
    }
    if (type == PanelType::Int16) {
        whole.units = at::cat(units);
    }
    return whole;
}

at::Tensor linesOf(const PackedMatrix& panels, std::span<const std::int64_t> indices) {
    std::vector<at::Tensor> lines;
    for (const std::int64_t index : indices) {
        TORCH_CHECK_INDEX(index >= 0 && index < panels.lines, "There is no row ", index, ".");
        lines.push_back(panels.words[index / panelWidth].select(1, index % panelWidth));
    }
    const at::Tensor words = at::stack(lines);
    if (panels.type == PanelType::Float32 || panels.type == PanelType::StoredFloat16) {
        return words.to(at::kFloat);
    }
    const at::Tensor pairs = words.view(at::kBFloat16).to(at::kFloat).unflatten(1, {-1, 2});
    return pairs.transpose(1, 2).flatten(1).narrow(1, 0, panels.depth).contiguous();
}

at::Tensor timesPanels(const at::Tensor& x, const PackedMatrix& panels,
                       const std::optional<at::Tensor>& bias) {
    const PackedMatrix rows = asRows(x, panels.type);
    const bool pairs = panels.type != PanelType::Float32 && panels.type != PanelType::StoredFloat16;
    at::Tensor result = at::empty({x.size(0), panels.lines}, at::kFloat);
    const PanelProduct product{.strips = dataOf(rows.words),
                               .panels = dataOf(panels.words),
                               .bias = bias ? dataOf(*bias) : nullptr,
                               .out = dataOf(result),
                               .rows = x.size(0),
                               .depth = pairs ? blocksOf(panels.depth, 2) : panels.depth,
                               .columns = panels.lines,
                               .rowUnits = dataOf(rows.units),
                               .columnUnits = dataOf(panels.units),
                               .type = panels.type,
                               .plainRows = !isTransposed(x)};
    at::parallel_for(
        0, blocksOf(panels.lines, 2 * panelWidth), 1,
        [&](std::int64_t begin, std::int64_t end) { product.run(2 * begin, 2 * end); });
    return result;
}

at::Tensor trainedProduct(const at::Tensor& x, const at::Tensor& weight,
                          const std::optional<at::Tensor>& bias, PanelType type) {
    return TrainedProduct::apply(x, weight, bias, static_cast<std::int64_t>(type));
}

} // namespace headway
