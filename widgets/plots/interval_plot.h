#pragma once

#include "core/base/statistics.h"
#include "widgets/plots/plot.h"

class QCPAxisRect;

namespace headway {

/// Scores with their intervals, one to a row, around the value that would be ideal.
class IntervalPlot : public Plot {
    Q_OBJECT
public:
    struct Interval {
        QString measure;
        QString model;
        std::size_t series = 0; ///< Picks the colour.
        Estimate estimate;
        QString description;
    };

    IntervalPlot();

    void setIntervals(std::vector<Interval> intervals, double ideal);
    /// Where a row's score is drawn.
    QPointF placeOf(std::size_t row) const;
    QString hoverText(QPoint position) const override;

private:
    QPointF placeOf(std::size_t row, double value) const;
    void paint(QPainter& painter) const;

    QCPAxisRect* m_rect;
    std::vector<Interval> m_intervals;
    double m_ideal = 0;
};

} // namespace headway
