#pragma once

#include "core/eval/sweep.h"

#include <QColor>
#include <QFont>
#include <QPointF>

class QCPAxisRect;
class QPainter;

namespace headway {

/// The panel of a SweepPlot that sets benefit against KL. Its axis is in √KL, which grows about in
/// step with α, so that the settings within the budget are not crowded against zero.
class SweepTradeoff {
public:
    /// The plot owns `rect`.
    explicit SweepTradeoff(QCPAxisRect* rect);

    QCPAxisRect& rect() const { return *m_rect; }
    /// Keeps a reference to `sweep`, which all that follows but makeRoom() needs.
    void setSweep(const Sweep& sweep, const Tuning& tuning);
    void makeRoom(const QFont& font);
    void paint(QPainter& painter, const QColor& ink) const;

    QPointF positionOf(const SweepPoint& point) const;
    /// The nearest one, if any is near.
    const SweepPoint* pointAt(QPoint position) const;

private:
    QPointF positionOf(double kl, double benefit) const;
    void paintBand(QPainter& painter, const QColor& ink) const;
    void paintLines(QPainter& painter) const;
    void paintLegend(QPainter& painter, const QColor& ink) const;

    QCPAxisRect* m_rect;
    const Sweep* m_sweep = nullptr;
    Tuning m_tuning;
};

} // namespace headway
