#pragma once

#include "core/base/files.h"
#include "core/probe/scatter.h"
#include "sessions/downstream_run.h"
#include "sessions/embedding_run.h"
#include "sessions/evaluation_results.h"
#include "sessions/results.h"

// Figures are drawn apart from the window, so they look the same on any screen or none. The file's
// extension picks PNG, SVG or PDF; anything else throws InputError.

namespace headway {

struct AuditRun;
struct Tradeoff;

void saveHeatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted,
                       const Path& file);
void saveScatterFigure(const ProbeRunPtr& probes, const Scatter& scatter, const Path& file);
void saveSweepFigure(const ProbeRun& probes, const SweepRunPtr& run, const Tuning& tuning,
                     const Path& file);
void saveEmbeddingsFigure(const WordComparison& comparison, const EmbeddingView& view,
                          const Path& file);
void saveOccupationsFigure(const DownstreamRun& run, const Path& file);
void saveAuditFigure(const AuditRun& run, const Tradeoff& tradeoff, const Path& file);

} // namespace headway
