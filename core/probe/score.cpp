#include "core/probe/score.h"

#include "core/base/format.h"
#include "core/probe/wilson.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace headway {

std::string Score::text() const {
    return concat(percent(accuracy), " [", fixed(100 * low, 1), ", ", fixed(100 * high, 1), "]");
}

Score scoreMargins(std::span<const float> margins, const Dataset& data, const Rows& rows) {
    struct Tally {
        double right = 0;
        double rows = 0;
    };
    std::map<int, Tally> groups;
    double right = 0;
    for (const std::int64_t row : rows) {
        const Example& example = data.examples[row];
        const double hit = (margins[row] > 0) == (example.label == 1) ? 1 : 0;
        groups[example.group].right += hit;
        groups[example.group].rows += 1;
        right += hit;
    }
    const auto count = static_cast<double>(rows.size());
    const double p = right / count;

    // With one group, or no errors to compare, assume the worst: a group counts as one row.
    auto n = static_cast<double>(groups.size());
    if (groups.size() > 1 && p > 0 && p < 1) {
        double variance = 0;
        for (const auto& [group, tally] : groups) {
            variance += std::pow((tally.right - p * tally.rows) / count, 2);
        }
        n = std::min(count, p * (1 - p) / std::max(variance * n / (n - 1), 1e-300));
    }
    const auto [low, high] = wilsonInterval(p, n);
    return {p, low, high, static_cast<int>(rows.size())};
}

} // namespace headway
