#pragma once

#include "core/eval/folds.h"
#include "core/eval/metrics.h"

// The K×α grid, measured in each fold on its select questions.

namespace headway {

/// Indexed as choiceMetrics.
template <typename T>
using PerChoiceMetric = std::array<T, choiceMetrics.size()>;

/// What one fold knows of a setting, which is all that its choice may rest on.
struct FoldPoint {
    PerChoiceMetric<double> gain{};
    double crossEntropy = 0;
    double kl = 0;

    bool operator==(const FoldPoint&) const = default;
};

struct SweepPoint {
    int topK = 0;
    double alpha = 0;
    /// 0 for the fitted directions; from 1 on, random ones of the same norm.
    int draw = 0;
    /// These three are over both folds. Gains are against the baseline.
    PerChoiceMetric<Difference> gain{};
    double crossEntropy = 0;
    double kl = 0;
    std::array<FoldPoint, foldCount> folds{};

    bool operator==(const SweepPoint&) const = default;
    const Difference& gainIn(Metric metric) const {
        return gain.at(static_cast<std::size_t>(metric));
    }
};

struct Sweep {
    /// Both ascending.
    std::vector<int> heads;
    std::vector<double> alphas;
    int controls = 0; ///< Random draws for each cell.
    int questions = 0;
    int documents = 0;
    PerChoiceMetric<double> baseline{};
    double baselineCrossEntropy = 0;
    /// Those measured so far.
    std::vector<SweepPoint> points;

    bool operator==(const Sweep&) const = default;
    bool complete() const { return points.size() == heads.size() * alphas.size() * (1 + controls); }
    /// The fitted directions' point; null until it is measured.
    const SweepPoint* find(int topK, double alpha) const;
};

/// What makes a setting the best.
struct Tuning {
    Metric benefit = Metric::Mc1; ///< One of choiceMetrics.
    double klBudget = 0.5;

    bool operator==(const Tuning&) const = default;
};

/// The largest gain within the budget, and of equals the one with less drift; null if no setting is
/// within it. With a fold, by that fold's measurements alone. Without, by both: a choice for new
/// prompts, which has seen questions of either fold.
const SweepPoint* bestPoint(const Sweep& sweep, const Tuning& tuning,
                            std::optional<int> fold = std::nullopt);

/// The α at which KL passes the budget with `topK` heads, interpolated in √KL, which grows about in
/// step with α. Nothing if that lies outside the grid.
std::optional<double> breakdownAlpha(const Sweep& sweep, int topK, double klBudget);

struct BenefitAtKl {
    double kl = 0;
    double benefit = 0;
};
/// The corners, in order, of the smallest convex region that holds the unsteered model and every
/// random control.
std::vector<BenefitAtKl> randomBand(const Sweep& sweep, Metric benefit);

/// The best setting and its gain, or that there is none, in whole sentences.
std::string verdictOn(const Sweep& sweep, const Tuning& tuning);

} // namespace headway
