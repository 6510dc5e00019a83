#pragma once

#include <ATen/core/Tensor.h>

#include <map>
#include <string>
#include <vector>

namespace headway {

/// AdamW with no weight decay, and the gradient's norm capped at 1.
class AdamW {
public:
    /// Makes the parameters require gradients.
    explicit AdamW(std::vector<at::Tensor> parameters);

    /// Uses up the gradients, leaving alone a parameter that has none, and returns their norm. If
    /// that is not finite, nothing changes.
    double step(double learningRate);
    void forgetGradients();

    /// The parameters and all that is remembered of them, named by their places in the list, so
    /// that stored checkpoints depend on its order. Copying into these tensors restores it.
    std::map<std::string, at::Tensor> state() const;

private:
    std::vector<at::Tensor> m_parameters;
    at::Tensor m_steps; ///< One count for each parameter.
    std::vector<at::Tensor> m_means;
    std::vector<at::Tensor> m_squares;
};

} // namespace headway
