#include "core/model/adamw_torch.h"

#include "core/base/format.h"

#include <ATen/ops/_fused_adamw.h>
#include <ATen/ops/linalg_vector_norm.h>
#include <ATen/ops/stack.h>
#include <ATen/ops/zeros.h>
#include <ATen/ops/zeros_like.h>
#include <c10/core/GradMode.h>

#include <cmath>

namespace headway {

AdamW::AdamW(std::vector<at::Tensor> parameters)
    : m_parameters(std::move(parameters)),
      m_steps(at::zeros({std::ssize(m_parameters)}, m_parameters.front().options())) {
    for (const at::Tensor& parameter : m_parameters) {
        m_means.push_back(at::zeros_like(parameter));
        m_squares.push_back(at::zeros_like(parameter));
        parameter.requires_grad_(true);
    }
}

double AdamW::step(double learningRate) {
    const c10::NoGradGuard plain;
    std::vector<at::Tensor> parameters, gradients, means, squares, steps, norms;
    for (std::int64_t i = 0; i < std::ssize(m_parameters); ++i) {
        if (!m_parameters[i].grad().defined()) {
            continue;
        }
        parameters.push_back(m_parameters[i]);
        gradients.push_back(std::exchange(m_parameters[i].mutable_grad(), {}).contiguous());
        norms.push_back(at::linalg_vector_norm(gradients.back()));
        means.push_back(m_means[i]);
        squares.push_back(m_squares[i]);
        steps.push_back(m_steps[i]);
    }
    if (parameters.empty()) {
        return 0;
    }
    const at::Tensor norm = at::linalg_vector_norm(at::stack(norms));
    const auto value = norm.item<double>();
    if (!std::isfinite(value)) {
        return value;
    }
    for (const at::Tensor& count : steps) {
        count.add_(1);
    }
    at::_fused_adamw_(parameters, gradients, means, squares, {}, steps, learningRate,
                      /*beta1=*/0.9, /*beta2=*/0.999, /*weight_decay=*/0, /*eps=*/1e-8,
                      /*amsgrad=*/false, /*maximize=*/false, norm.clamp_min(1));
    return value;
}

void AdamW::forgetGradients() {
    for (const at::Tensor& parameter : m_parameters) {
        parameter.mutable_grad().reset();
    }
}

std::map<std::string, at::Tensor> AdamW::state() const {
    std::map<std::string, at::Tensor> tensors{{"steps", m_steps}};
    for (std::size_t i = 0; i < m_parameters.size(); ++i) {
        tensors[concat("parameter.", i)] = m_parameters[i].detach();
        tensors[concat("mean.", i)] = m_means[i];
        tensors[concat("square.", i)] = m_squares[i];
    }
    return tensors;
}

} // namespace headway
