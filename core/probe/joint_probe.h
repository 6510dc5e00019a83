#pragma once

#include "core/base/array.h"
#include "core/base/progress.h"
#include "core/model/activations.h"
#include "core/probe/split.h"

namespace headway {

/// The weights [L·H, d] of one probe over all heads of `activations` [L·H, N, d], with the same
/// objective as a head's own. It is fitted on `rows`, or on 3,000 evenly spaced ones among them.
Array jointProbeWeights(const Activations& activations, const Dataset& data, const Rows& rows,
                        const Progress& progress);

} // namespace headway
