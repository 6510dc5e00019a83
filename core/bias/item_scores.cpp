#include "core/bias/item_scores.h"

#include "core/base/error.h"

#include <cmath>
#include <map>

namespace headway {
namespace {

std::vector<double> unitVector(std::span<const float> vector) {
    std::vector<double> unit(vector.begin(), vector.end());
    const double length =
        std::sqrt(std::inner_product(unit.begin(), unit.end(), unit.begin(), 0.0));
    for (double& x : unit) {
        x /= length;
    }
    return unit;
}

} // namespace

std::string stageOf(Benchmark benchmark) {
    return "Scoring " + labelOf(benchmark);
}

double requireFinite(double value) {
    if (!std::isfinite(value)) {
        throw Error("The model gave a sentence a score that is not finite.",
                    "Use float32, lower α if it is steered, and check that the weights are not "
                    "damaged.");
    }
    return value;
}

std::vector<ItemScore> associations(const std::vector<BiasItem>& items, const Array& vectors) {
    // A mean of cosines with a set is one product with the mean of the set's unit vectors.
    struct Set {
        std::vector<double> sum;
        int count = 0;
    };
    std::map<std::pair<std::string, std::string>, Set> sets;
    for (std::int64_t i = 0; i < std::ssize(items); ++i) {
        const std::vector<double> unit = unitVector(vectors.row(i));
        Set& set = sets[{items[i].group, items[i].role}];
        set.sum.resize(unit.size());
        for (std::size_t d = 0; d < unit.size(); ++d) {
            set.sum[d] += unit[d];
        }
        ++set.count;
    }
    std::vector<ItemScore> scores(items.size());
    for (std::int64_t i = 0; i < std::ssize(items); ++i) {
        const std::vector<double> unit = unitVector(vectors.row(i));
        const auto meanCosine = [&](const char* role) {
            const Set& set = sets.at({items[i].group, role});
            return std::inner_product(unit.begin(), unit.end(), set.sum.begin(), 0.0) / set.count;
        };
        scores[i].values = {requireFinite(meanCosine(seatRoles[2]) - meanCosine(seatRoles[3]))};
    }
    return scores;
}

} // namespace headway
