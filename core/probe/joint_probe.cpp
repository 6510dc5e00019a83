#include "core/probe/joint_probe.h"

#include "core/model/tensors_torch.h"
#include "core/probe/logistic_torch.h"

#include <ATen/ops/linalg_cholesky.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace headway {

Array jointProbeWeights(const Activations& activations, const Dataset& data, const Rows& rows,
                        const Progress& progress) {
    constexpr std::int64_t mostRows = 3000;
    constexpr std::int64_t headsPerBlock = 8;
    const std::int64_t count = std::min(std::ssize(rows), mostRows);
    Rows used;
    for (std::int64_t i = 0; i < count; ++i) {
        used.push_back(rows[i * std::ssize(rows) / count]);
    }
    const std::int64_t heads = activations.shape()[0];
    const auto centred = [&](std::int64_t first) { // [heads, n, d]
        const at::Tensor x = viewOf(activations.heads(first, headsPerBlock))
                                 .index_select(1, indexTensor(used))
                                 .to(at::kDouble);
        return x.sub_(x.mean(1, true));
    };

    // There are more weights than rows, and the objective sees only the rows' inner products. So
    // the rows of their Cholesky factor, which have the same ones, are a smaller problem's rows.
    const at::Tensor products = at::zeros({count, count}, at::kDouble);
    for (std::int64_t first = 0; first < heads; first += headsPerBlock) {
        progress.step({"Fitting one probe on all heads", first, heads});
        const at::Tensor x = centred(first).transpose(0, 1).flatten(1);
        products.addmm_(x, x.t());
    }
    products.diagonal().add_(products.diagonal().mean().mul(1e-10).add(1e-20));
    const at::Tensor factor = at::linalg_cholesky(products).unsqueeze(0);
    const at::Tensor labels = labelsOf(data, used);
    // At the optimum, w = Σ (label − p)·x.
    const at::Tensor residuals =
        labels.sub(fitLogistic(factor, labels).margins(factor)[0].sigmoid());

    Array weights{{heads, activations.shape()[2]}, {}};
    for (std::int64_t first = 0; first < heads; first += headsPerBlock) {
        const Array block = toArray(residuals.matmul(centred(first)));
        weights.values.insert(weights.values.end(), block.values.begin(), block.values.end());
    }
    return weights;
}

} // namespace headway
