#include "core/probe/probes.h"

#include "core/base/memory.h"
#include "core/base/random.h"
#include "core/model/tensors_torch.h"
#include "core/probe/axes_torch.h"
#include "core/probe/logistic_torch.h"
#include "core/probe/words_only.h"

#include <ATen/Parallel.h>

#include <algorithm>
#include <atomic>

namespace headway {
namespace {

/// One thread solves a block of heads with about this many activations, whose float64 copies stay
/// in its cache.
constexpr std::int64_t valuesPerBlock = 300'000;
/// What those copies take for each activation.
constexpr std::int64_t bytesPerValue = 48;
/// What a head's d × d matrices take for each entry, which counts in the residual stream.
constexpr std::int64_t bytesPerEntry = 64;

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

/// `work` is called on several threads at once.
void forEachBlock(const Activations& activations, const Progress& progress,
                  const std::function<void(const HeadBlock&)>& work) {
    const std::int64_t heads = activations.shape()[0];
    const std::int64_t headValues = elementCount(activations.shape()) / heads;
    const std::int64_t size = std::max<std::int64_t>(1, valuesPerBlock / headValues);
    const std::int64_t width = activations.shape().back();
    const std::int64_t headBytes = headValues * bytesPerValue + width * width * bytesPerEntry;
    const std::int64_t workers =
        std::clamp<std::int64_t>(availableMemory() / (size * headBytes), 1, at::get_num_threads());
    // Between two reports, each worker takes a few blocks, or one that is large.
    const std::int64_t stride = workers * size * (headValues > 4 * valuesPerBlock ? 1 : 4);
    for (std::int64_t start = 0; start < heads; start += stride) {
        progress.step({"Fitting probes", start, heads});
        const std::int64_t end = std::min(start + stride, heads);
        std::atomic<std::int64_t> next = start;
        at::parallel_for(0, workers, 1, [&](std::int64_t /*begin*/, std::int64_t /*end*/) {
            for (std::int64_t first = next.fetch_add(size); first < end;
                 first = next.fetch_add(size)) {
                work({first, viewOf(activations.heads(first, size)).to(at::kDouble)});
            }
        });
    }
}

/// Sets the block's probes and mass means among `heads`. `x` is its training rows.
LinearProbes fitBlock(const HeadBlock& block, const at::Tensor& x, const at::Tensor& scatter,
                      const Dataset& data, const std::vector<Split>& split,
                      std::vector<HeadProbe>& heads) {
    const Rows select = rowsIn(split, {Split::Select});
    const Rows test = rowsIn(split, {Split::Test});
    const Rows development = rowsIn(split, {Split::Train, Split::Select});
    LinearProbes probes = fitLogistic(x, labelsOf(data, rowsIn(split, {Split::Train})), scatter);
    const Array margins = toArray(probes.margins(block.all));
    const Array weights = toArray(probes.weights);
    const Array massMeans =
        toArray(massMeanDirection(block.only(development), labelsOf(data, development)));
    for (std::int64_t i = 0; i < block.all.size(0); ++i) {
        heads[block.first + i] = {.select = scoreMargins(margins.row(i), data, select),
                                  .test = scoreMargins(margins.row(i), data, test),
                                  .weight = copyOf(weights.row(i)),
                                  .bias = probes.biases[i].item<double>(),
                                  .massMean = copyOf(massMeans.row(i))};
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

    result.heads.resize(activations.shape()[0]);
    forEachBlock(activations, progress, [&](const HeadBlock& block) {
        const at::Tensor x = block.only(train);
        const at::Tensor scatter = scatterOf(x);
        const LinearProbes probes = fitBlock(block, x, scatter, data, split, result.heads);
        const Array margins =
            toArray(fitLogistic(x, labelsOf(shuffled, train), scatter).margins(block.all));
        for (std::int64_t i = 0; i < block.all.size(0); ++i) {
            result.heads[block.first + i].shuffledAccuracy =
                scoreMargins(margins.row(i), shuffled, select).accuracy;
        }

        const at::Tensor axes = plotAxes(x, scatter, labelsOf(data, train), probes.weights);
        const Array points = toArray(block.only(heldOut).unsqueeze(1).matmul(axes));
        projections.setHeads(block.first, points.values);
    });
    for (const HeadProbe& head : result.heads) {
        controls.shuffledMax = std::max(controls.shuffledMax, head.shuffledAccuracy);
    }
    return result;
}

ProbeResult fitProbesAlone(const Activations& activations, const HeadGrid& grid,
                           const Dataset& data, const std::vector<Split>& split,
                           const Progress& progress) {
    const Rows train = rowsIn(split, {Split::Train});
    ProbeResult result{.grid = grid};
    result.heads.resize(activations.shape()[0]);
    forEachBlock(activations, progress, [&](const HeadBlock& block) {
        const at::Tensor x = block.only(train);
        fitBlock(block, x, scatterOf(x), data, split, result.heads);
    });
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
