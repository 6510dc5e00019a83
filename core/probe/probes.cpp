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

double majorityRate(const Dataset& data, const Rows& rows) {
    const auto positives = std::count_if(
        rows.begin(), rows.end(), [&](std::int64_t row) { return data.examples[row].label == 1; });
    return static_cast<double>(std::max(positives, std::ssize(rows) - positives)) /
           static_cast<double>(rows.size());
}

std::vector<float> copyOf(std::span<const float> values) {
    return {values.begin(), values.end()};
}

/// Some heads' activations in float64, as all that is fitted on them needs them.
struct HeadBlock {
    std::int64_t first;
    at::Tensor all; ///< [P, N, d]

    at::Tensor only(const Rows& rows) const { return all.index_select(1, indexTensor(rows)); }
};

void forEachBlock(const Activations& activations, const Progress& progress,
                  const std::function<void(const HeadBlock&)>& work) {
    const std::int64_t heads = activations.shape()[0];
    const std::int64_t size =
        std::max<std::int64_t>(2, valuesPerBlock * heads / elementCount(activations.shape()));
    for (std::int64_t first = 0; first < heads; first += size) {
        progress.step({"Fitting probes", first, heads});
        work({first, viewOf(activations.heads(first, size)).to(at::kDouble)});
    }
}

/// Fits the block's probes and mass means, and adds them to `heads`.
LinearProbes fitBlock(const HeadBlock& block, const Dataset& data, const std::vector<Split>& split,
                      std::vector<HeadProbe>& heads) {
    const Rows train = rowsIn(split, {Split::Train});
    const Rows select = rowsIn(split, {Split::Select});
    const Rows test = rowsIn(split, {Split::Test});
    const Rows development = rowsIn(split, {Split::Train, Split::Select});
    LinearProbes probes = fitLogistic(block.only(train), labelsOf(data, train));
    const Array margins = toArray(probes.margins(block.all));
    const Array weights = toArray(probes.weights);
    const Array massMeans =
        toArray(massMeanDirection(block.only(development), labelsOf(data, development)));
    for (std::int64_t i = 0; i < block.all.size(0); ++i) {
        heads.push_back({.select = scoreMargins(margins.row(i), data, select),
                         .test = scoreMargins(margins.row(i), data, test),
                         .weight = copyOf(weights.row(i)),
                         .bias = probes.biases[i].item<double>(),
                         .massMean = copyOf(massMeans.row(i))});
    }
    return probes;
}

} // namespace

Shape projectionsShape(const HeadGrid& grid, const std::vector<Split>& split) {
    return {grid.count(), storedAxes, std::ssize(rowsIn(split, {Split::Select, Split::Test})), 2};
}

ProbeFit fitProbes(const Activations& activations, const HeadGrid& grid, const Dataset& data,
                   const std::vector<Split>& split, std::uint64_t seed, const Progress& progress) {
    Activations projections = Array::zeros(projectionsShape(grid, split));
    ProbeResult result = fitProbes(activations, grid, data, split, seed, projections, progress);
    return {std::move(result), std::move(projections).whole()};
}

ProbeResult fitProbes(const Activations& activations, const HeadGrid& grid, const Dataset& data,
                      const std::vector<Split>& split, std::uint64_t seed, Activations& projections,
                      const Progress& progress) {
    const Rows train = rowsIn(split, {Split::Train});
    const Rows select = rowsIn(split, {Split::Select});
    const Rows test = rowsIn(split, {Split::Test});
    const Rows heldOut = rowsIn(split, {Split::Select, Split::Test});
    const Dataset shuffled = withShuffledLabels(data, split, seed);

    ProbeResult result{.grid = grid};
    Controls& controls = result.controls;
    const std::vector<float> wordMargins = wordsOnlyMargins(data, train);
    controls = {.majority = majorityRate(data, select),
                .surface = scoreMargins(wordMargins, data, select),
                .testMajority = majorityRate(data, test),
                .testSurface = scoreMargins(wordMargins, data, test)};

    forEachBlock(activations, progress, [&](const HeadBlock& block) {
        const LinearProbes probes = fitBlock(block, data, split, result.heads);
        const at::Tensor x = block.only(train);
        const Array margins = toArray(fitLogistic(x, labelsOf(shuffled, train)).margins(block.all));
        for (std::int64_t i = 0; i < block.all.size(0); ++i) {
            const double accuracy = scoreMargins(margins.row(i), shuffled, select).accuracy;
            result.heads[block.first + i].shuffledAccuracy = accuracy;
            controls.shuffledMax = std::max(controls.shuffledMax, accuracy);
        }

        const at::Tensor axes = plotAxes(x, labelsOf(data, train), probes.weights);
        const Array points = toArray(block.only(heldOut).unsqueeze(1).matmul(axes));
        projections.setHeads(block.first, points.values);
    });
    return result;
}

ProbeResult fitProbesAlone(const Activations& activations, const HeadGrid& grid,
                           const Dataset& data, const std::vector<Split>& split,
                           const Progress& progress) {
    ProbeResult result{.grid = grid};
    forEachBlock(activations, progress,
                 [&](const HeadBlock& block) { fitBlock(block, data, split, result.heads); });
    return result;
}

void refitMassMeans(ProbeResult& probes, const Activations& activations, const Dataset& data,
                    const Rows& rows) {
    forEachBlock(activations, {}, [&](const HeadBlock& block) {
        const Array massMeans = toArray(massMeanDirection(block.only(rows), labelsOf(data, rows)));
        for (std::int64_t i = 0; i < block.all.size(0); ++i) {
            probes.heads[block.first + i].massMean = copyOf(massMeans.row(i));
        }
    });
}

} // namespace headway
