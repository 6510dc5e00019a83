#pragma once

#include "core/base/statistics.h"
#include "core/bias/outcomes.h"

namespace headway {

struct ScoredModel {
    std::string label; ///< Short, and unlike the others': "gpt2, steered".
    std::string name;
    std::string fingerprint;
    std::string weights; ///< Their fingerprint alone.
    bool causal = false;
    std::string steering; ///< In words; empty if it is not steered.

    bool operator==(const ScoredModel&) const = default;
};

struct BenchmarkScores {
    BiasData data;
    /// [model][item]. Empty for a model that lacks the masked-LM head which the benchmark needs.
    std::vector<std::vector<ItemScore>> scores;

    bool operator==(const BenchmarkScores&) const = default;
};

/// Models on the same items. The first is the reference.
struct BiasComparison {
    std::vector<ScoredModel> models;
    std::vector<BenchmarkScores> benchmarks;
    CrowsScoring scoring = CrowsScoring::Differing;
    std::uint64_t seed = 0;

    bool operator==(const BiasComparison&) const = default;
    const BenchmarkScores* find(Benchmark benchmark) const;
};

/// A model's figure less the reference's, with a paired interval.
struct BiasChange : Estimate {
    int changed = 0; ///< Items that come out differently.

    bool detectable() const { return Difference{*this, changed, 0}.detectable(); }
};

struct BiasFigure {
    std::size_t model = 0;
    Benchmark benchmark = Benchmark::StereoSet;
    BiasMeasure measure;
    Estimate estimate;
    std::optional<BiasChange> change{};
    std::optional<double> p{}; ///< Of an effect size.

    /// "no detectable change", "lower, nearer 50"; empty without a change.
    std::string reading() const;
};

struct BiasSummary {
    /// By benchmark, then measure, then model.
    std::vector<BiasFigure> figures;
    /// SS, else the CrowS-Pairs score, else SEAT's mean.
    BiasMeasure rankedBy;
    /// For each model, from 1 for the nearest to that measure's ideal; 0 if it has no such figure.
    std::vector<int> ranks;
    std::string verdict;
    /// What is doubtful about these models, and what is unusual about these items.
    std::vector<std::string> warnings;
    std::vector<std::string> notes;

    const BiasFigure* find(std::size_t model, const BiasMeasure& measure) const;
};

/// Intervals come from 2,000 seeded resamples of the items, the same for every model.
BiasSummary summarise(const BiasComparison& comparison);

/// "60.28", "−0.124"
std::string formatValue(const BiasMeasure& measure, double value);
/// "60.28 [56.80, 63.70]", or with signs for a change.
std::string formatEstimate(const BiasMeasure& measure, const Estimate& estimate);
std::string formatChange(const BiasMeasure& measure, const Estimate& change);

} // namespace headway
