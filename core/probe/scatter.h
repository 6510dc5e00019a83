#pragma once

#include "core/probe/probes.h"

#include <array>
#include <optional>
#include <span>
#include <vector>

namespace headway {

enum class ScatterAxes {
    Probe,      ///< The probe's weight, and a second probe fitted with that projected out.
    Components, ///< The first two principal components.
    MassMean,   ///< The mass-mean direction, and the first component of what is left.
};
constexpr auto enumNames(ScatterAxes /*tag*/) {
    return std::array{"probe", "pca", "mass-mean"};
}

/// A Gaussian kernel density estimate with Scott's bandwidth. Empty if there were no values.
struct Density {
    std::vector<double> at;
    std::vector<double> height;
};

/// One class's held-out examples.
struct ScatterClass {
    Rows rows;
    std::vector<double> x;
    std::vector<double> y;
    Density alongX;
    Density alongY;
};

/// One head's select and test examples, in axes that were fitted on the train split alone.
struct Scatter {
    HeadId head;
    ScatterAxes axes = ScatterAxes::Probe;
    std::array<ScatterClass, 2> byLabel;
    /// The x beyond which the probe says true. Only the probe's own axes have one.
    std::optional<double> boundary;
};

/// `points` is the head's [held-out rows, 2] in these axes, from ProbeFit::projections.
Scatter makeScatter(std::span<const float> points, HeadId head, ScatterAxes axes,
                    const ProbeResult& probes, const Dataset& data,
                    const std::vector<Split>& split);

} // namespace headway
