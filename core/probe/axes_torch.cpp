#include "core/probe/axes_torch.h"

#include "core/probe/logistic_torch.h"

#include <ATen/ops/linalg_eigh.h>
#include <ATen/ops/stack.h>

namespace headway {
namespace {

/// Rows of [P, d]; a zero row stays zero.
at::Tensor unit(const at::Tensor& vectors) {
    return vectors.div(vectors.norm(2, -1, /*keepdim=*/true).clamp_min(1e-30));
}

/// The rows of [P, n, d] without their part along the unit vectors [P, d].
at::Tensor projectOut(const at::Tensor& x, const at::Tensor& direction) {
    return x.baddbmm(x.bmm(direction.unsqueeze(2)), direction.unsqueeze(1), 1, -1);
}

/// [P, d, d] to [P, d, d]: eigenvectors as rows, the largest eigenvalue's first.
at::Tensor principalComponents(const at::Tensor& covariance) {
    return std::get<1>(at::linalg_eigh(covariance)).flip(2).mT();
}

} // namespace

at::Tensor massMeanDirection(const at::Tensor& x, const at::Tensor& labels) {
    const at::Tensor others = labels.neg().add(1);
    return labels.div(labels.sum()).sub(others.div(others.sum())).matmul(x);
}

at::Tensor scatterOf(const at::Tensor& x) {
    const at::Tensor centred = x.sub(x.mean(1, /*keepdim=*/true));
    return centred.mT().bmm(centred);
}

at::Tensor plotAxes(const at::Tensor& x, const at::Tensor& scatter, const at::Tensor& labels,
                    const at::Tensor& probeWeights) {
    const auto scatterWithout = [&](const at::Tensor& direction) {
        return projectOut(projectOut(scatter, direction).mT(), direction);
    };
    const at::Tensor probe = unit(probeWeights);
    const at::Tensor secondProbe =
        unit(fitLogistic(projectOut(x, probe), labels, scatterWithout(probe)).weights);
    const at::Tensor components = principalComponents(scatter);
    const at::Tensor massMean = unit(massMeanDirection(x, labels));
    const at::Tensor rest = principalComponents(scatterWithout(massMean));

    const std::int64_t second = std::min<std::int64_t>(1, x.size(2) - 1);
    const at::Tensor axes =
        at::stack({at::stack({probe, secondProbe}, 2),
                   at::stack({components.select(1, 0), components.select(1, second)}, 2),
                   at::stack({massMean, rest.select(1, 0)}, 2)},
                  1);
    // The last axis is orthogonal to the mass mean, so the classes' means tie on it and rounding
    // would pick its sign. Its largest coordinate is made positive instead.
    const at::Tensor lean = axes.mul(massMean.unsqueeze(1).unsqueeze(3)).sum(2, /*keepdim=*/true);
    const at::Tensor largest = axes.gather(2, axes.abs().argmax(2, /*keepdim=*/true));
    return axes.mul(lean.where(lean.abs().gt(1e-9), largest).sign());
}

} // namespace headway
