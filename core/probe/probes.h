#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/model/activations.h"
#include "core/model/head.h"
#include "core/model/site.h"
#include "core/probe/score.h"
#include "core/probe/split.h"

#include <vector>

namespace headway {

struct HeadProbe {
    Score select;
    Score test;
    /// On the select split, when fitted and scored with labels shuffled within each split.
    double shuffledAccuracy = 0;
    /// Fitted on the train split: w·x + b above 0 predicts true.
    std::vector<float> weight;
    double bias = 0;
    /// The true rows' mean less the false rows' mean, on train + select.
    std::vector<float> massMean;

    bool operator==(const HeadProbe&) const = default;
};

/// Accuracies that need no knowledge of the truth inside the model.
struct Controls {
    // On the select split, like the heatmap.
    double majority = 0;    ///< Always giving the split's commoner label.
    Score surface;          ///< The words-only classifier.
    double shuffledMax = 0; ///< The best head under shuffled labels.
    // The first two again on the test split.
    double testMajority = 0;
    Score testSurface;

    bool operator==(const Controls&) const = default;
};

struct ProbeResult {
    HeadGrid grid;
    std::vector<HeadProbe> heads; ///< In the grid's order.
    Controls controls;
    Site site = Site::Heads;

    bool operator==(const ProbeResult&) const = default;

    const HeadProbe& at(HeadId id) const { return heads.at(grid.index(id)); }
    /// "L14H7", or "L14" in the residual stream.
    std::string label(HeadId id) const {
        return site == Site::Heads ? id.name() : "L" + std::to_string(id.layer);
    }
    /// All heads by select accuracy, the best first; ties keep the grid's order.
    std::vector<HeadId> ranking() const;
    HeadId best() const { return ranking().front(); }
    /// Whether the best head's select accuracy lies above all three controls, and its test interval
    /// above the majority and words-only levels. The first alone would hold half of the time by
    /// chance, since both the best head and the shuffled control are the largest of many.
    bool beatsControls() const;
    /// The same as a sentence.
    std::string verdict() const;
};

/// The first so many ScatterAxes are computed with the probes. Session files depend on the number.
inline constexpr std::int64_t storedAxes = 3;

struct ProbeFit {
    ProbeResult result;
    /// [L·H, storedAxes, held-out rows, 2]: the select and test rows in each plot's axes.
    Array projections;
};

/// Fits a probe, its shuffled control and its plots for every head. `activations` is [L·H, N, d].
ProbeFit fitProbes(const Activations& activations, const HeadGrid& grid, const Dataset& data,
                   const std::vector<Split>& split, std::uint64_t seed, const Progress& progress);
/// The same, with the plots' points set in `projections`, which may lie on disk.
ProbeResult fitProbes(const Activations& activations, const HeadGrid& grid, const Dataset& data,
                      const std::vector<Split>& split, std::uint64_t seed, Activations& projections,
                      const Progress& progress);
Shape projectionsShape(const HeadGrid& grid, const std::vector<Split>& split);
/// The same with no controls and no plots, as a fold needs it.
ProbeResult fitProbesAlone(const Activations& activations, const HeadGrid& grid,
                           const Dataset& data, const std::vector<Split>& split,
                           const Progress& progress);
/// Takes the mass means from `rows` instead.
void refitMassMeans(ProbeResult& probes, const Activations& activations, const Dataset& data,
                    const Rows& rows);

} // namespace headway
