#include "core/probe/logistic_torch.h"

#include "core/model/tensors_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/log_sigmoid.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros.h>

namespace headway {
namespace {

constexpr int maxIterations = 200;
constexpr int maxHalvings = 40;
/// On the Newton decrement, which is about twice the loss still to gain.
constexpr double tolerance = 1e-9;
/// A step that shrinks the decrement by less than this factor calls for a new Hessian.
constexpr double slowProgress = 25;

/// The design's xᵀx, from that of its centred columns.
at::Tensor withBias(const at::Tensor& scatter, std::int64_t rows) {
    const std::int64_t width = scatter.size(1);
    at::Tensor whole = at::zeros({scatter.size(0), width + 1, width + 1}, scatter.options());
    whole.narrow(1, 0, width).narrow(2, 0, width).copy_(scatter);
    whole.select(1, width).select(1, width).fill_(rows);
    return whole;
}

} // namespace

at::Tensor LinearProbes::margins(const at::Tensor& x) const {
    return weights.unsqueeze(1).bmm(x.mT()).squeeze(1).add_(biases.unsqueeze(1));
}

at::Tensor labelsOf(const Dataset& data, const Rows& rows) {
    std::vector<std::int64_t> labels;
    for (const std::int64_t row : rows) {
        labels.push_back(data.examples[row].label);
    }
    return indexTensor(labels).to(at::kDouble);
}

LinearProbes fitLogistic(const at::Tensor& x, const at::Tensor& labels, const at::Tensor& scatter) {
    const std::int64_t problems = x.size(0);
    const std::int64_t width = x.size(2);
    // Centring moves only the unpenalised bias, and keeps the Hessian well conditioned.
    const at::Tensor mean = x.mean(1, /*keepdim=*/true);
    const at::Tensor design =
        at::cat({x.sub(mean), at::ones({problems, x.size(1), 1}, x.options())}, 2);
    const at::Tensor signs = labels.mul(2).sub(1);
    const at::Tensor penalised = at::ones({width + 1}, x.options());
    penalised[width].zero_();

    // Parameters are rows, [P, 1, d + 1], and start at the best fit of the bias alone.
    at::Tensor parameters = at::zeros({problems, 1, width + 1}, x.options());
    parameters.select(2, width).fill_(labels.mean().logit());
    const auto loss = [&](const at::Tensor& w, const at::Tensor& margins) { // [P, 1, 1]
        return w.square().mul(penalised).sum(2, true).div(2).sub(
            at::log_sigmoid(margins.mul(signs)).sum(2, true));
    };

    at::Tensor margins = parameters.bmm(design.mT());
    at::Tensor factor; // Of the Hessian, [P, d + 1, d + 1].
    double lastDecrement = 0;
    for (int iteration = 0; iteration < maxIterations; ++iteration) {
        const at::Tensor p = margins.sigmoid();
        const at::Tensor gradient = p.sub(labels).bmm(design).add_(parameters.mul(penalised));
        at::Tensor step;
        at::Tensor decrement;
        const auto solve = [&] {
            step = gradient.mT().cholesky_solve(factor).mT();
            decrement = gradient.mul(step).sum(2, true);
            return decrement.max().item<double>();
        };
        // Forming the Hessian costs as much as many steps, so the last one serves while it works.
        double largest = factor.defined() ? solve() : 0;
        if (!factor.defined() || largest > lastDecrement / slowProgress) {
            const at::Tensor curvature = p.mul(p.neg().add(1)).clamp_min_(1e-12);
            // At the start, all rows have one curvature.
            const at::Tensor hessian =
                iteration == 0 && scatter.defined()
                    ? withBias(scatter, x.size(1)).mul_(curvature.narrow(2, 0, 1))
                    : design.mT().bmm(design.mul(curvature.mT()));
            hessian.add_(penalised.diag());
            // Rounding must not cost it its positive definiteness.
            hessian.diagonal(0, 1, 2).mul_(1 + 1e-12);
            factor = at::linalg_cholesky(hessian);
            largest = solve();
        }
        if (largest < tolerance) {
            parameters.sub_(step);
            break;
        }
        lastDecrement = largest;

        const at::Tensor before = loss(parameters, margins);
        const at::Tensor marginStep = step.bmm(design.mT());
        const at::Tensor rate = at::ones({problems, 1, 1}, x.options());
        for (int halving = 0; halving < maxHalvings; ++halving) {
            const at::Tensor after =
                loss(parameters.sub(step.mul(rate)), margins.sub(marginStep.mul(rate)));
            const at::Tensor tooFar = after.gt(before.sub(decrement.mul(rate), 1e-4))
                                          .logical_and_(decrement.ge(tolerance));
            if (!tooFar.any().item<bool>()) {
                break;
            }
            rate.div_(tooFar.to(at::kDouble).add_(1));
        }
        parameters.sub_(step.mul(rate));
        margins.sub_(marginStep.mul(rate));
    }

    const at::Tensor weights = parameters.squeeze(1).narrow(1, 0, width);
    return {weights,
            parameters.squeeze(1).select(1, width).sub(weights.mul(mean.squeeze(1)).sum(1))};
}

} // namespace headway
