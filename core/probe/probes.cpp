#include "core/probe/probes.h"

#include "core/base/random.h"
#include "core/model/tensors_torch.h"
#include "core/probe/axes_torch.h"
#include "core/probe/logistic_torch.h"
#include "core/probe/words_only.h"

#include <algorithm>

namespace headway {
namespace {

/// Heads are solved together in blocks of about this many activations. That bounds the memory of
/// the float64 copies, keeps them in the processor's cache, and lets the job yield.
constexpr std::int64_t valuesPerBlock = 1'500'000;

/// Labels move within a split, so each split keeps its balance and none reaches another.
Dataset withShuffledLabels(const Dataset& data, const std::vector<Split>& split,
                           std::uint64_t seed) {
    Dataset shuffled = data;
    Random random(seed, "shuffled labels");
    for (const Split part : {Split::Train, Split::Select}) {
        const Rows rows = rowsIn(split, {part});
        Rows sources = rows;
        random.shuffle(sources);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            shuffled.examples[rows[i]].label = data.examples[sources[i]].label;
        }
    }
    return shuffled;
}

at::Tensor labelsOf(const Dataset& data, const Rows& rows) {
    std::vector<std::int64_t> labels;
    for (const std::int64_t row : rows) {
        labels.push_back(data.examples[row].label);
    }
    return indexTensor(labels).to(at::kDouble);
}

double majorityRate(const Dataset& data, const Rows& rows) {
    const auto positives = std::count_if(
        rows.begin(), rows.end(), [&](std::int64_t row) { return data.examples[row].label == 1; });
    return static_cast<double>(std::max(positives, std::ssize(rows) - positives)) /
           static_cast<double>(rows.size());
}

std::vector<float> copyOf(std::span<const float> values) {
    return {values.begin(), values.end()};
}

} // namespace

ProbeFit fitProbes(const Array& activations, const HeadGrid& grid, const Dataset& data,
                   const std::vector<Split>& split, std::uint64_t seed, const Progress& progress) {
    const Rows train = rowsIn(split, {Split::Train});
    const Rows select = rowsIn(split, {Split::Select});
    const Rows test = rowsIn(split, {Split::Test});
    const Rows development = rowsIn(split, {Split::Train, Split::Select});
    const Rows heldOut = rowsIn(split, {Split::Select, Split::Test});
    const Dataset shuffled = withShuffledLabels(data, split, seed);
    const at::Tensor labels = labelsOf(data, train);
    const at::Tensor shuffledLabels = labelsOf(shuffled, train);
    const at::Tensor developmentLabels = labelsOf(data, development);

    ProbeFit fit{{.grid = grid}, Array::zeros({grid.count(), storedAxes, std::ssize(heldOut), 2})};
    Controls& controls = fit.result.controls;
    const std::vector<float> wordMargins = wordsOnlyMargins(data, train);
    controls = {.majority = majorityRate(data, select),
                .surface = scoreMargins(wordMargins, data, select),
                .testMajority = majorityRate(data, test),
                .testSurface = scoreMargins(wordMargins, data, test)};

    const std::int64_t block = std::max<std::int64_t>(2, valuesPerBlock / activations.rowSize());
    for (std::int64_t first = 0; first < grid.count(); first += block) {
        progress.step({"Fitting probes", first, grid.count()});
        const at::Tensor all = viewOf(activations).slice(0, first, first + block).to(at::kDouble);
        const auto only = [&](const Rows& rows) { return all.index_select(1, indexTensor(rows)); };
        const at::Tensor x = only(train);

        const LinearProbes probes = fitLogistic(x, labels);
        const Array margins = toArray(probes.margins(all));
        const Array shuffledMargins = toArray(fitLogistic(x, shuffledLabels).margins(all));
        const Array weights = toArray(probes.weights);
        const Array massMeans = toArray(massMeanDirection(only(development), developmentLabels));
        for (std::int64_t i = 0; i < all.size(0); ++i) {
            const HeadProbe& head = fit.result.heads.emplace_back(HeadProbe{
                .select = scoreMargins(margins.row(i), data, select),
                .test = scoreMargins(margins.row(i), data, test),
                .shuffledAccuracy = scoreMargins(shuffledMargins.row(i), shuffled, select).accuracy,
                .weight = copyOf(weights.row(i)),
                .bias = probes.biases[i].item<double>(),
                .massMean = copyOf(massMeans.row(i)),
            });
            controls.shuffledMax = std::max(controls.shuffledMax, head.shuffledAccuracy);
        }

        const Array points =
            toArray(only(heldOut).unsqueeze(1).matmul(plotAxes(x, labels, probes.weights)));
        std::copy(points.values.begin(), points.values.end(), fit.projections.row(first).begin());
    }
    return fit;
}

} // namespace headway
