#pragma once

#include "core/eval/sweep.h"
#include "widgets/plots/colour_bar.h"

class QCPAxisRect;

namespace headway {

/// One heatmap of a SweepPlot: α runs to the right, K upward.
class SweepGrid {
public:
    enum class Shows { Benefit, CrossEntropy, Kl };

    /// The plot owns `rect`.
    SweepGrid(QCPAxisRect* rect, Shows shows);

    /// Keeps a reference to `sweep`, which all that follows but makeRoom() needs.
    void setSweep(const Sweep& sweep, const Tuning& tuning);
    void makeRoom(const QFont& font);
    void paint(QPainter& painter, const QColor& ink,
               std::optional<std::pair<int, double>> current) const;

    QRectF cellRect(int topK, double alpha) const;
    QColor colourOf(const SweepPoint& point) const { return m_bar.colourOf(valueOf(point)); }
    const SweepPoint* pointAt(QPoint position) const;

private:
    double valueOf(const SweepPoint& point) const;
    QString title() const;
    void paintCell(QPainter& painter, const SweepPoint& point) const;

    QCPAxisRect* m_rect;
    Shows m_shows;
    const Sweep* m_sweep = nullptr;
    Tuning m_tuning;
    ColourBar m_bar;
};

} // namespace headway
