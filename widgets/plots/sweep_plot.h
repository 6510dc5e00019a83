#pragma once

#include "sessions/evaluation_results.h"
#include "widgets/plots/plot.h"
#include "widgets/plots/sweep_grid.h"
#include "widgets/plots/sweep_tradeoff.h"

namespace headway {

/// A sweep's four panels: heatmaps of benefit, cross-entropy and KL, and benefit against KL.
class SweepPlot : public Plot {
    Q_OBJECT
public:
    struct Content {
        SweepRunPtr run;
        Tuning tuning;
        /// K and α of the cell that gets a dot.
        std::optional<std::pair<int, double>> current;

        bool operator==(const Content&) const = default;
    };

    SweepPlot();

    void setContent(const Content& content);
    const Content& content() const { return m_content; }
    const SweepGrid& grid(SweepGrid::Shows shows) const;
    const SweepTradeoff& tradeoff() const { return m_tradeoff; }

    /// Null if no measured point is there.
    const SweepPoint* pointAt(QPoint position) const;
    QString hoverText(QPoint position) const override;

signals:
    /// Never a random control.
    void pointClicked(const headway::SweepPoint& point);

private:
    void makeRoom();

    Content m_content;
    std::vector<SweepGrid> m_grids;
    SweepTradeoff m_tradeoff;
};

} // namespace headway
