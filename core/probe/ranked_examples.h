#pragma once

#include "core/probe/probes.h"
#include "core/probe/scatter.h"

namespace headway {

enum class ExampleChoice { Highest, Lowest, Misclassified };
constexpr auto enumNames(ExampleChoice /*tag*/) {
    return std::array{"highest", "lowest", "misclassified"};
}

struct RankedExample {
    std::int64_t row = 0;
    double probability = 0; ///< The probe's, of label 1.
};

/// The most extreme first. `scatter` has ScatterAxes::Probe, whose x is an activation's projection
/// on the probe's weight.
std::vector<RankedExample> rankExamples(const Scatter& scatter, const HeadProbe& probe,
                                        ExampleChoice choice);

} // namespace headway
