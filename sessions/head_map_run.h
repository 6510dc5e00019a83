#pragma once

#include "core/base/statistics.h"
#include "core/export/result_table.h"
#include "sessions/results.h"
#include "sessions/view_choices.h"

// A value for every head of a probe run, to set beside its accuracy: see docs/heads.md.

namespace headway {

struct HeadMapRequest {
    ModelChoice model;
    RunId probeRun = 0;
    /// Any but HeadMapKind::Accuracy.
    HeadMapKind kind = HeadMapKind::Stability;
    /// Stability reads its K, steering its α and direction, and the random control its α.
    Steering steering{};
    /// Resampled splits, or test groups; if empty, 20 or 32.
    std::optional<int> samples{};
    std::uint64_t seed = 0;

    bool operator==(const HeadMapRequest&) const = default;
};

struct HeadMapRun {
    RunId id = 0;
    /// With nothing of the steering but what it read.
    HeadMapRequest request;
    ProbeRunPtr probes;
    int samples = 0;
    /// The share that chance gives each head, or the score with no change.
    double baseline = 0;
    std::vector<Estimate> cells; ///< In the grid's order.

    bool isCausal() const { return request.kind != HeadMapKind::Stability; }
    const Estimate& at(HeadId head) const { return cells.at(probes->result.grid.index(head)); }

    /// "Steering at α 10", "In the top 13".
    std::string title() const;
    /// What the values are, with n.
    std::string legend() const;
    /// "85% [64, 95]" or "+0.031 [+0.012, +0.050]".
    std::string text(const Estimate& cell) const;
    /// Whether the cell's interval leaves out what chance or no change gives.
    bool standsOut(const Estimate& cell) const;
    /// What the map says of the heads that the probes rank best.
    std::string verdict() const;
    /// A row for each head, the highest value first.
    ResultTable table() const;
};
using HeadMapRunPtr = std::shared_ptr<const HeadMapRun>;

/// What a map of that kind reads of the steering controls, with the rest at its defaults.
Steering steeringOfMap(HeadMapKind kind, const Steering& steering, const HeadGrid& grid);

/// Of that kind and measured with these controls, the preferred one or else the latest; else the
/// latest of that kind, else null. `maps` are of one probe run, the oldest first.
HeadMapRunPtr mapToShow(const std::vector<HeadMapRunPtr>& maps, HeadMapKind kind,
                        const Steering& steering, std::optional<RunId> preferred);

} // namespace headway
