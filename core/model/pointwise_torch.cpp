#include "core/model/pointwise_torch.h"

#include "core/model/kernels.h"
#include "core/model/tensors_torch.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/layer_norm.h>
#include <ATen/ops/rms_norm.h>
#include <ATen/ops/silu.h>

#include <cmath>
#include <functional>
#include <numbers>

namespace headway {
namespace {

/// Autograd cannot follow them.
bool kernelsServe(const at::Tensor& x) {
    return useCpuFastPath(x.device()) && !x.requires_grad();
}

/// Has `kernel` turn each row of `x` into a row of `width`.
at::Tensor mapRows(const at::Tensor& x, std::int64_t width,
                   const std::function<void(const float*, float*)>& kernel) {
    constexpr std::int64_t rowsWorthAThread = 16;
    at::Tensor result = at::empty({x.size(0), width}, at::kFloat);
    const float* in = x.const_data_ptr<float>();
    const std::int64_t inWidth = x.size(1);
    float* out = result.data_ptr<float>();
    at::parallel_for(0, x.size(0), rowsWorthAThread, [&](std::int64_t begin, std::int64_t end) {
        for (std::int64_t row = begin; row < end; ++row) {
            kernel(in + row * inWidth, out + row * width);
        }
    });
    return result;
}

/// SiLU is x·σ(x), and GELU's tanh form is x·σ(√(8/π)·(x + 0.044715·x³)).
std::optional<SigmoidArgument> asSigmoid(Activation activation) {
    if (activation == Activation::GeluTanh) {
        const auto scale = static_cast<float>(std::sqrt(8 / std::numbers::pi));
        return SigmoidArgument{scale, scale * 0.044715F};
    }
    return activation == Activation::Silu ? std::optional(SigmoidArgument{1, 0}) : std::nullopt;
}

} // namespace

at::Tensor activate(const at::Tensor& x, Activation activation) {
    if (activation == Activation::Relu) {
        return x.relu();
    }
    return activation == Activation::Silu
               ? at::silu(x)
               : at::gelu(x, activation == Activation::GeluTanh ? "tanh" : "none");
}

at::Tensor normalise(const at::Tensor& x, const NormWeights& weights, const ModelSpec& spec) {
    const std::int64_t width = weights.gain.size(0);
    const bool centres = spec.norm == NormKind::Layer;
    if (!kernelsServe(x) || weights.gain.requires_grad()) {
        return centres ? at::layer_norm(x, {width}, weights.gain, weights.bias, spec.normEpsilon)
                       : at::rms_norm(x, {width}, weights.gain, spec.normEpsilon);
    }
    const std::span gain(weights.gain.const_data_ptr<float>(), width);
    const float* bias = centres ? weights.bias->const_data_ptr<float>() : nullptr;
    return mapRows(x, width, [&](const float* in, float* out) {
        if (centres) {
            layerNorm(in, gain, bias, spec.normEpsilon, out);
        } else {
            rmsNorm(in, gain, spec.normEpsilon, out);
        }
    });
}

void addToRows(const at::Tensor& x, const at::Tensor& rows, const at::Tensor& table, int which) {
    if (!kernelsServe(x)) {
        x.index_add_(0, rows, table[which].expand({rows.size(0), -1}));
        return;
    }
    const std::int64_t width = x.size(1);
    const float* added = table.const_data_ptr<float>() + which * width;
    for (const std::int64_t row : std::span(rows.const_data_ptr<std::int64_t>(), rows.size(0))) {
        float* values = x.data_ptr<float>() + row * width;
#pragma omp simd
        for (std::int64_t i = 0; i < width; ++i) {
            values[i] += added[i];
        }
    }
}

at::Tensor softCap(const at::Tensor& x, float cap) {
    if (cap == 0) {
        return x;
    }
    return x.requires_grad() ? x.div(cap).tanh().mul(cap) : x.div_(cap).tanh_().mul_(cap);
}

at::Tensor activate(const at::Tensor& x, const ModelSpec& spec) {
    const int width = spec.mlpWidth;
    const bool gated = x.size(1) > width;
    if (const auto argument = asSigmoid(spec.activation); argument && kernelsServe(x)) {
        return mapRows(x, width, [&](const float* in, float* out) {
            sigmoidUnit(in, gated ? in + width : nullptr, width, *argument, out);
        });
    }
    const at::Tensor active = activate(x.narrow(1, 0, width), spec.activation);
    return gated ? active.mul(x.narrow(1, width, width)) : active;
}

} // namespace headway
