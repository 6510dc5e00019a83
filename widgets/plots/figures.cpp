#include "widgets/plots/figures.h"

#include "widgets/plots/figure_drawing.h"

namespace headway {

void saveHeatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted,
                       const Path& file) {
    saveFigure(heatmapFigure(probes, steering, sorted), {}, file);
}

void saveScatterFigure(const ProbeRunPtr& probes, const Scatter& scatter, const Path& file) {
    saveFigure(scatterFigure(probes, scatter), {}, file);
}

void saveSweepFigure(const ProbeRun& probes, const SweepRunPtr& run, const Tuning& tuning,
                     const Path& file) {
    saveFigure(sweepFigure(probes, run, tuning), {}, file);
}

void saveEmbeddingsFigure(const WordComparison& comparison, const EmbeddingView& view,
                          const Path& file) {
    saveFigure(embeddingsFigure(comparison, view), {}, file);
}

void saveOccupationsFigure(const DownstreamRun& run, const Path& file) {
    saveFigure(occupationsFigure(run), {}, file);
}

void saveAuditFigure(const AuditRun& run, const Tradeoff& tradeoff, const Path& file) {
    saveFigure(auditFigure(run, tradeoff), {}, file);
}

} // namespace headway
