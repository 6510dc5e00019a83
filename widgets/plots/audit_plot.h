#pragma once

#include "core/downstream/audit_reports.h"
#include "widgets/plots/plot.h"

class QCPAxisRect;

namespace headway {

/// Fairness against quality: a named point for each model, with both its intervals.
class AuditPlot : public Plot {
    Q_OBJECT
public:
    AuditPlot();

    void setTradeoff(Tradeoff tradeoff);
    const Tradeoff& tradeoff() const { return m_tradeoff; }
    /// Where one of its points is drawn.
    QPointF placeOf(std::size_t point) const;
    QString hoverText(QPoint position) const override;

private:
    QPointF placeOf(double quality, double fairness) const;
    void paintIdeal(QPainter& painter) const;
    void paintPoints(QPainter& painter) const;
    void paintLabels(QPainter& painter) const;

    QCPAxisRect* m_rect;
    Tradeoff m_tradeoff;
};

} // namespace headway
