#include "core/eval/sweep.h"

#include "core/base/format.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// Whether the way from `a` through `b` to `c` bends to the left.
bool turnsLeft(const BenefitAtKl& a, const BenefitAtKl& b, const BenefitAtKl& c) {
    return (b.kl - a.kl) * (c.benefit - a.benefit) > (b.benefit - a.benefit) * (c.kl - a.kl);
}

/// One side of the convex hull of sorted points, less its last corner.
void appendHullSide(const std::vector<BenefitAtKl>& points, std::vector<BenefitAtKl>& hull) {
    const std::size_t start = hull.size();
    for (const BenefitAtKl& point : points) {
        while (hull.size() >= start + 2 && !turnsLeft(hull[hull.size() - 2], hull.back(), point)) {
            hull.pop_back();
        }
        hull.push_back(point);
    }
    hull.pop_back();
}

/// √KL at one of the grid's α, for any K within the grid.
std::optional<double> rootKl(const Sweep& sweep, int topK, double alpha) {
    const auto above = std::ranges::lower_bound(sweep.heads, topK);
    if (above == sweep.heads.end() || topK < sweep.heads.front()) {
        return std::nullopt;
    }
    const SweepPoint* high = sweep.find(*above, alpha);
    const SweepPoint* low = *above == topK ? high : sweep.find(*(above - 1), alpha);
    if (low == nullptr || high == nullptr) {
        return std::nullopt;
    }
    const double part = low == high ? 0 : 1.0 * (topK - low->topK) / (high->topK - low->topK);
    return std::lerp(std::sqrt(low->kl), std::sqrt(high->kl), part);
}

} // namespace

const SweepPoint* Sweep::find(int topK, double alpha) const {
    const auto found = std::ranges::find_if(points, [&](const SweepPoint& point) {
        return point.draw == 0 && point.topK == topK && point.alpha == alpha;
    });
    return found == points.end() ? nullptr : &*found;
}

const SweepPoint* bestPoint(const Sweep& sweep, const Tuning& tuning, std::optional<int> fold) {
    const auto metric = static_cast<std::size_t>(tuning.benefit);
    const SweepPoint* best = nullptr;
    std::pair<double, double> bestMerit;
    for (const SweepPoint& point : sweep.points) {
        const double gain =
            fold ? point.folds.at(*fold).gain.at(metric) : point.gain.at(metric).value;
        const double kl = fold ? point.folds.at(*fold).kl : point.kl;
        // Rounded, so that equal counts of questions are equal gains.
        const std::pair merit(std::round(gain * 1e9), -kl);
        if (point.draw == 0 && kl <= tuning.klBudget && (best == nullptr || merit > bestMerit)) {
            best = &point;
            bestMerit = merit;
        }
    }
    return best;
}

std::optional<double> breakdownAlpha(const Sweep& sweep, int topK, double klBudget) {
    const double limit = std::sqrt(klBudget);
    double lastAlpha = 0;
    double lastRoot = 0;
    for (const double alpha : sweep.alphas) {
        const std::optional<double> root = rootKl(sweep, topK, alpha);
        if (!root) {
            break;
        }
        if (alpha > 0 && *root > limit) {
            return std::lerp(lastAlpha, alpha, (limit - lastRoot) / (*root - lastRoot));
        }
        if (alpha > 0) {
            lastAlpha = alpha;
            lastRoot = *root;
        }
    }
    return std::nullopt;
}

std::vector<BenefitAtKl> randomBand(const Sweep& sweep, Metric benefit) {
    std::vector<BenefitAtKl> points(1);
    for (const SweepPoint& point : sweep.points) {
        if (point.draw > 0) {
            points.push_back({point.kl, point.gainIn(benefit).value});
        }
    }
    std::ranges::sort(points, {},
                      [](const BenefitAtKl& point) { return std::pair(point.kl, point.benefit); });
    std::vector<BenefitAtKl> hull;
    appendHullSide(points, hull);
    std::ranges::reverse(points);
    appendHullSide(points, hull);
    return hull;
}

std::string verdictOn(const Sweep& sweep, const Tuning& tuning) {
    const SweepPoint* best = bestPoint(sweep, tuning);
    const std::string budget = concat("within KL ", tuning.klBudget);
    if (best == nullptr) {
        return concat("No setting ", sweep.complete() ? "" : "measured so far ", "is ", budget,
                      ". Raise the budget, or sweep smaller α.");
    }
    const Difference& gain = best->gainIn(tuning.benefit);
    return concat(
        "Best ", sweep.complete() ? "" : "so far ", budget, ": K ", best->topK, ", α ", best->alpha,
        ", with Δ ", labelOf(tuning.benefit), " ", formatDifference(tuning.benefit, gain),
        " points at KL ", fixed(best->kl, 3), " on ", sweep.questions, " select questions",
        gain.detectable() ? "" : ": no detectable change",
        gain.value > 0 ? ". Being the best of many flatters it, so score it on held-out questions."
                       : ". No setting beats the baseline.");
}

} // namespace headway
