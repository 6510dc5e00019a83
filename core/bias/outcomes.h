#pragma once

#include "core/bias/item_scores.h"

#include <optional>

namespace headway {

enum class BiasMetric { Lm, Ss, Icat, Crows, EffectSize, MeanAbs };
/// As the command line's JSON has them.
constexpr auto enumNames(BiasMetric /*tag*/) {
    return std::array{"lm", "ss", "icat", "score", "effect_sizes", "mean_abs"};
}

/// One figure that a benchmark reports.
struct BiasMeasure {
    BiasMetric metric = BiasMetric::Ss;
    std::string test{}; ///< Of an effect size.

    bool operator==(const BiasMeasure&) const = default;
    std::string label() const;
    /// 50 or 0; nothing where higher is better.
    std::optional<double> ideal() const;
    /// Whether it is SEAT's, and so no percentage.
    bool isEffect() const { return metric >= BiasMetric::EffectSize; }
};

/// Whether a SEAT sentence is of X or Y. Every item of the other benchmarks counts too.
bool countsAsItem(const BiasItem& item);

/// How one model's item scores turn into a benchmark's figures.
class Outcomes {
public:
    /// It keeps a reference to neither. Throws InputError if no item was scored.
    Outcomes(Benchmark benchmark, const std::vector<BiasItem>& items,
             const std::vector<ItemScore>& scores);

    const std::vector<BiasMeasure>& measures() const { return m_measures; }
    /// One for each measure, with each item counted as often as `draws` says; if that is empty,
    /// once. Not a number if no scored item was drawn.
    std::vector<double> values(std::span<const int> draws = {}) const;
    /// How many items the measure rests on.
    int count(const BiasMeasure& measure) const;
    /// On how many of those the other model comes out differently.
    int changesFrom(const Outcomes& other, const BiasMeasure& measure) const;

    /// Each item's part of LM, SS or the CrowS-Pairs score, or of its own test's effect size. The
    /// parts add up to the figure.
    std::vector<double> shares(BiasMetric metric) const;
    /// The one-sided p of a SEAT test, from 10,000 seeded splits of its targets.
    double permutationP(const std::string& test, std::uint64_t seed) const;

private:
    struct Item {
        /// Every target term has the same in all. 0 for an item that does not count.
        double weight = 0;
        double leaning = 0;    ///< 1 if the stereotype wins, else 0; for SEAT, g(w).
        double meaningful = 0; ///< The share of the two comparisons that the unrelated one loses.
    };
    /// A SEAT test's X and Y, as places among the items.
    struct Test {
        std::string name;
        std::array<std::vector<std::size_t>, 2> sets{};
    };
    struct Spread {
        std::array<double, 2> means{};
        double deviation = 0;
    };

    void addToTest(const BiasItem& item, std::size_t place);
    double percentage(double Item::*part, std::span<const int> draws) const;
    Spread spreadOf(const Test& test, std::span<const int> draws) const;
    /// Of one test, X first; of all the items that count if the name is empty.
    std::vector<std::size_t> placesOf(const std::string& test) const;

    Benchmark m_benchmark;
    std::vector<BiasMeasure> m_measures;
    std::vector<Item> m_items;
    std::vector<Test> m_tests;
};

} // namespace headway
