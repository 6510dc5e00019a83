#pragma once

#include "core/bias/limits.h"
#include "core/export/result_table.h"
#include "sessions/downstream.h"

// A downstream run in words and tables, for the command line and the window alike.

namespace headway {

inline constexpr const char* downstreamLimits = fairnessCaveat;

/// "bert-base-uncased on SST-2 dev"
std::string subjectOf(const DownstreamRun& run);
/// "About 4 min 10 s: 375 steps on 4000 rows, then 872 rows to score."
std::string describe(const DownstreamCost& cost, int seeds);
/// What OccupationFinding::male and ::female are in this run.
std::string occupationMeasure(const DownstreamRun& run);

/// Each figure with its interval, its ideal, and each seed's value if there are several.
ResultTable figuresTable(const DownstreamRun& run);
/// Sorted by the gap, the largest first.
ResultTable occupationsTable(const DownstreamRun& run);
ResultTable predictionsTable(const DownstreamRun& run);

} // namespace headway
