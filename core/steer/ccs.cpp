#include "core/steer/ccs.h"

#include "core/base/error.h"
#include "core/base/random.h"
#include "core/model/tensors_torch.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/zeros_like.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace headway {
namespace {

constexpr std::int64_t restarts = 8;
constexpr int steps = 300;
constexpr double learningRate = 0.03;
constexpr double weightDecay = 0.01;
constexpr std::int64_t headsPerBlock = 8;

struct Pairs {
    Rows first;
    Rows second;
    Array firstIsTrue; ///< [n], 1 or −1.
};

Pairs drawPairs(const Dataset& data, Rows rows, Random& random) {
    random.shuffle(rows);
    std::map<int, std::array<std::int64_t, 2>> ofGroup;
    for (const std::int64_t row : rows) {
        const Example& example = data.examples[row];
        ofGroup.try_emplace(example.group, std::array<std::int64_t, 2>{-1, -1})
            .first->second.at(example.label) = row;
    }
    Pairs pairs;
    for (const auto& [group, pair] : ofGroup) {
        if (pair[0] >= 0 && pair[1] >= 0) {
            const std::size_t label = random.below(2);
            pairs.first.push_back(pair.at(label));
            pairs.second.push_back(pair.at(1 - label));
            pairs.firstIsTrue.values.push_back(label == 1 ? 1 : -1);
        }
    }
    if (pairs.first.size() < 2) {
        throw InputError("CCS needs groups with both a true and a false row, and " + data.title +
                             " has too few.",
                         "Use another direction, or data in which such rows share a group.");
    }
    pairs.firstIsTrue.shape = {std::ssize(pairs.first)};
    return pairs;
}

/// Minimises the mean of (p₁ + p₂ − 1)² + min(p₁, p₂)², with p = σ(w·x), by AdamW from each start.
/// x is [P, 2n, d + 1], the first members and then the second; `starts` is [restarts, d + 1].
/// Returns the w of least loss, [P, d + 1].
at::Tensor search(const at::Tensor& x, const at::Tensor& starts) {
    const std::int64_t count = x.size(1) / 2;
    const at::Tensor transposed = x.mT().contiguous();
    const at::Tensor w = starts.repeat({x.size(0), 1, 1});
    const at::Tensor mean = at::zeros_like(w);
    const at::Tensor square = at::zeros_like(w);
    for (int step = 1;; ++step) {
        const at::Tensor p = w.bmm(transposed).sigmoid_().unflatten(2, {2, count});
        const at::Tensor excess = p.sum(2, true).sub_(1);
        const at::Tensor lesser = p.select(2, 0).minimum(p.select(2, 1)).unsqueeze(2);
        if (step > steps) {
            const at::Tensor best = excess.square().add_(lesser.square()).sum({2, 3}).argmin(1);
            return w.take_along_dim(best.view({-1, 1, 1}), 1).squeeze(1);
        }
        // 1 + sign(lesser − p) is 1 at the lesser of the two, and 0 at the other.
        const at::Tensor slope = lesser.sub(p).sign_().add_(1).mul_(p).add_(excess);
        const at::Tensor gradient = slope.mul_(p.addcmul(p, p, -1)).flatten(2).bmm(x);
        mean.lerp_(gradient, 0.1);
        square.lerp_(gradient.square(), 0.001);
        w.mul_(1 - learningRate * weightDecay)
            .addcdiv_(mean, square.div(1 - std::pow(0.999, step)).sqrt_().add_(1e-8),
                      -learningRate / (1 - std::pow(0.9, step)));
    }
}

} // namespace

Array ccsDirections(const Activations& activations, const Dataset& data, const Rows& rows,
                    std::uint64_t seed, const Progress& progress) {
    const std::int64_t heads = activations.shape()[0];
    const std::int64_t width = activations.shape()[2];
    Random random(seed, "ccs");
    const Pairs pairs = drawPairs(data, rows, random);
    Array starts = Array::zeros({restarts, width + 1});
    std::ranges::generate(starts.values, [&] { return random.normal() / std::sqrt(width); });

    Array theta{{heads, width}, {}};
    for (std::int64_t first = 0; first < heads; first += headsPerBlock) {
        progress.step({"Searching for CCS directions", first, heads});
        const Array values = activations.heads(first, headsPerBlock);
        const at::Tensor all = viewOf(values);
        const at::Tensor a = all.index_select(1, indexTensor(pairs.first));
        const at::Tensor b = all.index_select(1, indexTensor(pairs.second));
        // Each side is centred, as in the paper. One scale for each head changes no direction.
        const at::Tensor x = at::cat({a.sub(a.mean(1, true)), b.sub(b.mean(1, true))}, 1);
        x.div_(x.square().mean({1, 2}, true).sqrt_().clamp_min_(1e-20));
        const at::Tensor w =
            search(at::cat({x, at::ones({x.size(0), x.size(1), 1})}, 2), viewOf(starts))
                .narrow(1, 0, width);

        const at::Tensor towardTrue = viewOf(pairs.firstIsTrue).matmul(a.sub(b));
        const Array block =
            toArray(w.mul(w.mul(towardTrue).sum(1, true).sign_()).div_(w.norm(2, 1, true)));
        theta.values.insert(theta.values.end(), block.values.begin(), block.values.end());
    }
    return theta;
}

} // namespace headway
