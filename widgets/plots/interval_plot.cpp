#include "widgets/plots/interval_plot.h"

#include "widgets/plots/colours.h"

#include <qcustomplot.h>

namespace headway {

IntervalPlot::IntervalPlot() : m_rect(new QCPAxisRect(&canvas())) {
    setAccessibleName(tr("Each model's score and interval, around the ideal"));
    setMinimumHeight(140);
    body().addElement(0, 0, m_rect);
    m_rect->axis(QCPAxis::atLeft)->setRangeReversed(true);
    m_rect->axis(QCPAxis::atBottom)->setLabelPadding(0);
    addPainter([this](QPainter& painter) { paint(painter); });
}

void IntervalPlot::setIntervals(std::vector<Interval> intervals, double ideal) {
    m_intervals = std::move(intervals);
    m_ideal = ideal;
    const int labelWidth = 8 * fontMetrics().height();
    auto labels = QSharedPointer<QCPAxisTickerText>::create();
    double reach = 0.01;
    for (std::size_t row = 0; row < m_intervals.size(); ++row) {
        const Interval& interval = m_intervals[row];
        reach = std::max({reach, ideal - interval.estimate.low, interval.estimate.high - ideal});
        labels->addTick(static_cast<double>(row),
                        fontMetrics().elidedText(interval.model, Qt::ElideMiddle, labelWidth) +
                            " · " + interval.measure);
    }
    m_rect->axis(QCPAxis::atLeft)->setTicker(labels);
    m_rect->axis(QCPAxis::atLeft)->setRange(-0.6, static_cast<double>(m_intervals.size()) - 0.4);
    m_rect->axis(QCPAxis::atBottom)->setRange(ideal - 1.1 * reach, ideal + 1.1 * reach);
    m_rect->axis(QCPAxis::atBottom)->setLabel(tr("95% intervals; %1 is ideal").arg(ideal));
    redraw();
}

QPointF IntervalPlot::placeOf(std::size_t row) const {
    return placeOf(row, m_intervals.at(row).estimate.value);
}

QPointF IntervalPlot::placeOf(std::size_t row, double value) const {
    return {m_rect->axis(QCPAxis::atBottom)->coordToPixel(value),
            m_rect->axis(QCPAxis::atLeft)->coordToPixel(static_cast<double>(row))};
}

QString IntervalPlot::hoverText(QPoint position) const {
    const int row = qRound(m_rect->axis(QCPAxis::atLeft)->pixelToCoord(position.y()));
    return row >= 0 && row < std::ssize(m_intervals) ? m_intervals[row].description : QString();
}

void IntervalPlot::paint(QPainter& painter) const {
    const double ideal = placeOf(0, m_ideal).x();
    painter.setPen(QPen(colours::withAlpha(ink(), 150), 1, Qt::DashLine));
    painter.drawLine(QLineF(ideal, m_rect->top(), ideal, m_rect->bottom()));
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t row = 0; row < m_intervals.size(); ++row) {
        const Interval& interval = m_intervals[row];
        painter.setPen(QPen(colours::series(interval.series), 2));
        painter.setBrush(colours::series(interval.series));
        painter.drawLine(placeOf(row, interval.estimate.low), placeOf(row, interval.estimate.high));
        painter.drawEllipse(placeOf(row), 3, 3);
    }
}

} // namespace headway
