#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/model/activations.h"
#include "core/probe/split.h"

namespace headway {

/// Contrast-consistent search (Burns, Ye, Klein and Steinhardt, 2022) in each head of `activations`
/// [L·H, N, d], on one true and one false row of each group among `rows`. The two are put in random
/// order, so labels only give the result its sign. Returns [L·H, d], of unit length or zero.
///
/// Throws InputError if fewer than two groups have both labels.
Array ccsDirections(const Activations& activations, const Dataset& data, const Rows& rows,
                    std::uint64_t seed, const Progress& progress);

} // namespace headway
