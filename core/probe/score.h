#pragma once

#include "core/probe/split.h"

#include <span>
#include <string>

namespace headway {

/// An accuracy with its 95% interval.
struct Score {
    double accuracy = 0;
    double low = 0;
    double high = 0;
    int rows = 0;

    bool operator==(const Score&) const = default;
    /// "74.1% [70.2, 77.8]"
    std::string text() const;
};

/// Scores `margins` (one for each of the data's examples; above 0 predicts true) on `rows`.
///
/// Rows of one group tend to be right or wrong together, so the interval is Wilson's at an
/// effective sample size: the rows divided by the design effect of the groups, never more than the
/// rows.
Score scoreMargins(std::span<const float> margins, const Dataset& data, const Rows& rows);

} // namespace headway
