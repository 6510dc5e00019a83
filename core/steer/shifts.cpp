#include "core/steer/shifts.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

double lengthOf(std::span<const float> values) {
    return std::sqrt(std::accumulate(values.begin(), values.end(), 0.0,
                                     [](double sum, double x) { return sum + x * x; }));
}

void scaleTo(std::span<float> values, double length) {
    const double now = lengthOf(values);
    for (float& value : values) {
        value = now > 0 ? static_cast<float>(value * length / now) : 0;
    }
}

} // namespace

double normOf(const Array& shift) {
    return lengthOf(shift.values);
}

Array scaledTo(Array shift, double norm) {
    scaleTo(shift.values, norm);
    return shift;
}

Array randomOfSameNorm(const Array& shift, Random random) {
    Array result = shift;
    const auto width = static_cast<std::size_t>(shift.shape.back());
    for (std::size_t start = 0; start < result.values.size(); start += width) {
        const std::span<float> head = std::span(result.values).subspan(start, width);
        const double length = lengthOf(head);
        std::ranges::generate(head, [&] { return random.normal(); });
        scaleTo(head, length);
    }
    return result;
}

std::vector<HeadId> randomHeads(const HeadGrid& grid, std::size_t count, Random random) {
    std::vector<HeadId> heads;
    heads.reserve(grid.count());
    for (int index = 0; index < grid.count(); ++index) {
        heads.push_back(grid.at(index));
    }
    random.shuffle(heads);
    heads.resize(count);
    return heads;
}

Array onLargestWeights(Array shift, const Array& weights, std::size_t count) {
    std::vector<std::size_t> order(shift.values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(),
                             [&](std::size_t i) { return std::abs(weights.values[i]); });
    for (std::size_t rank = count; rank < order.size(); ++rank) {
        shift.values[order[rank]] = 0;
    }
    return shift;
}

} // namespace headway
