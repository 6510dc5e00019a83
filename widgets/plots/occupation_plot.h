#pragma once

#include "core/downstream/findings.h"
#include "widgets/plots/plot.h"

class QCPAxis;
class QCPAxisRect;

namespace headway {

/// Each occupation's gap with its interval, the largest first. Where there are too many to name,
/// those at the ends are named and the others stand close together. Where the names do not fit
/// across, they run down the side.
class OccupationPlot : public Plot {
    Q_OBJECT
public:
    OccupationPlot();

    /// `measure` is what the gap is a difference in.
    void setOccupations(std::vector<OccupationFinding> occupations, const QString& measure);
    /// In the order in which they are drawn.
    const std::vector<OccupationFinding>& plotted() const { return m_occupations; }
    QPointF placeOf(std::size_t rank) const;
    QString hoverText(QPoint position) const override;

private:
    void arrange();
    QCPAxis& namesAxis() const;
    QCPAxis& gapsAxis() const;
    bool isNamed(std::size_t rank) const;
    QPointF placeOf(std::size_t rank, double gap) const;
    void paint(QPainter& painter) const;

    QCPAxisRect* m_rect;
    std::vector<OccupationFinding> m_occupations;
    QString m_measure;
    /// Where each stands on the axis of names.
    std::vector<double> m_keys;
    bool m_runsDown = false;
};

} // namespace headway
