#include "core/probe/ranked_examples.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace headway {

std::vector<RankedExample> rankExamples(const Scatter& scatter, const HeadProbe& probe,
                                        ExampleChoice choice) {
    const double length = std::sqrt(
        std::inner_product(probe.weight.begin(), probe.weight.end(), probe.weight.begin(), 0.0));
    // Probabilities round to 1, so the order is that of the margins.
    std::vector<std::pair<double, std::int64_t>> margins;
    for (const int label : {0, 1}) {
        const ScatterClass& points = scatter.byLabel.at(label);
        for (std::size_t i = 0; i < points.rows.size(); ++i) {
            const double margin = length * points.x[i] + probe.bias;
            if (choice != ExampleChoice::Misclassified || (margin > 0) != (label == 1)) {
                margins.emplace_back(margin, points.rows[i]);
            }
        }
    }
    std::ranges::stable_sort(margins, {}, [=](const auto& entry) {
        if (choice == ExampleChoice::Misclassified) {
            return -std::abs(entry.first);
        }
        return choice == ExampleChoice::Highest ? -entry.first : entry.first;
    });
    std::vector<RankedExample> ranked;
    ranked.reserve(margins.size());
    for (const auto& [margin, row] : margins) {
        ranked.push_back({row, 1 / (1 + std::exp(-margin))});
    }
    return ranked;
}

} // namespace headway
