#include "core/debias/losses_torch.h"

#include "core/model/tensors_torch.h"

#include <limits>

namespace headway {
namespace {

/// The cells of the [2m, 2m] similarities that pair a premise with its own hypothesis's unchanged
/// twin, which the paper leaves out of the candidates.
std::vector<std::int64_t> twinCells(const MabelBatch& batch) {
    const std::int64_t m = std::ssize(batch.sentences) / 4;
    std::vector<std::int64_t> cells;
    for (std::int64_t i = 0; i < m; ++i) {
        if (batch.sentences[2 * m + i].ids == batch.sentences[3 * m + i].ids) {
            cells.push_back(i * 2 * m + m + i);
            cells.push_back((m + i) * 2 * m + i);
        }
    }
    return cells;
}

at::Tensor contrastiveLoss(const at::Tensor& cosines, const MabelBatch& batch,
                           const MabelRecipe& recipe) {
    at::Tensor logits = cosines.div(recipe.temperature);
    if (recipe.losses == LossRecipe::Paper && recipe.swaps) {
        logits = logits.flatten()
                     .index_fill(0, indexTensor(twinCells(batch), logits.device()),
                                 -std::numeric_limits<float>::infinity())
                     .view_as(logits);
    }
    return logits.log_softmax(1).diagonal().mean().neg();
}

at::Tensor alignmentLoss(const at::Tensor& cosines, const MabelRecipe& recipe) {
    const std::int64_t m = cosines.size(0) / 2;
    const at::Tensor gaps =
        cosines.narrow(0, 0, m).narrow(1, 0, m).sub(cosines.narrow(0, m, m).narrow(1, m, m));
    return recipe.losses == LossRecipe::Paper ? gaps.diagonal().square().mean()
                                              : gaps.div(recipe.temperature).square().sum().div(m);
}

} // namespace

SentenceLosses sentenceLosses(const at::Tensor& vectors, const MabelBatch& batch,
                              const MabelRecipe& recipe) {
    constexpr double leastLength = 1e-8;
    const std::vector<at::Tensor> sides =
        vectors.div(vectors.norm(2, {1}, true).clamp_min(leastLength)).chunk(2);
    // [premises, hypotheses]
    const at::Tensor cosines = sides[0].mm(sides[1].t());

    SentenceLosses losses;
    if (recipe.contrastive) {
        losses.weighted = losses.contrastive = contrastiveLoss(cosines, batch, recipe);
    }
    if (recipe.alignment) {
        losses.weighted = losses.alignment = alignmentLoss(cosines, recipe);
    }
    if (recipe.contrastive && recipe.alignment) {
        // The paper sums each pair's two terms where the code averages them.
        const double weight = recipe.losses == LossRecipe::Paper ? 2 * (1 - recipe.alpha) : 1;
        losses.weighted = losses.contrastive.mul(weight).add(losses.alignment, recipe.alpha);
    }
    return losses;
}

} // namespace headway
