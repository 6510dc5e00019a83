#include "core/probe/scatter.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace headway {
namespace {

/// Adds exp(−z²/2) to each of `sums` for which |z| < 6, where z = (index − centre) · step.
/// Neighbours differ by a ratio that itself changes by a constant factor, `decay` = exp(−step²).
void addKernel(std::vector<double>& sums, double centre, double step, double decay) {
    const auto last = static_cast<double>(sums.size() - 1);
    const double from = std::max(0.0, std::ceil(centre - 6 / step));
    const auto to = static_cast<std::size_t>(std::min(last, centre + 6 / step));
    const double z = (from - centre) * step;
    double height = std::exp(-z * z / 2);
    double ratio = std::exp(-step * (z + step / 2));
    for (auto index = static_cast<std::size_t>(from); index <= to; ++index) {
        sums[index] += height;
        height *= ratio;
        ratio *= decay;
    }
}

Density estimateDensity(const std::vector<double>& values) {
    constexpr int samples = 120;
    const auto count = static_cast<double>(values.size());
    if (count < 2) {
        return {};
    }
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) {
        squares += (value - mean) * (value - mean);
    }
    const double bandwidth = std::sqrt(squares / (count - 1)) * std::pow(count, -0.2);
    if (!std::isnormal(bandwidth)) {
        return {};
    }

    const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
    const double start = *lowest - 3 * bandwidth;
    const double spacing = (*highest + 3 * bandwidth - start) / (samples - 1);
    const double step = spacing / bandwidth;
    const double decay = std::exp(-step * step);
    std::vector<double> sums(samples);
    for (const double value : values) {
        addKernel(sums, (value - start) / spacing, step, decay);
    }
    Density density;
    for (int i = 0; i < samples; ++i) {
        density.at.push_back(start + i * spacing);
        density.height.push_back(sums[i] / (count * bandwidth * std::sqrt(2 * std::numbers::pi)));
    }
    return density;
}

} // namespace

Scatter makeScatter(std::span<const float> points, HeadId head, ScatterAxes axes,
                    const ProbeResult& probes, const Dataset& data,
                    const std::vector<Split>& split) {
    Scatter scatter{.head = head, .axes = axes};
    const Rows heldOut = rowsIn(split, {Split::Select, Split::Test});
    for (std::size_t i = 0; i < heldOut.size(); ++i) {
        ScatterClass& side = scatter.byLabel.at(data.examples[heldOut[i]].label);
        side.rows.push_back(heldOut[i]);
        side.x.push_back(points[2 * i]);
        side.y.push_back(points[2 * i + 1]);
    }
    for (ScatterClass& side : scatter.byLabel) {
        side.alongX = estimateDensity(side.x);
        side.alongY = estimateDensity(side.y);
    }

    const HeadProbe& probe = probes.at(head);
    const double length = std::sqrt(
        std::inner_product(probe.weight.begin(), probe.weight.end(), probe.weight.begin(), 0.0));
    if (axes == ScatterAxes::Probe && length > 0) {
        scatter.boundary = -probe.bias / length;
    }
    return scatter;
}

} // namespace headway
