#include "widgets/plots/audit_plot.h"

#include "widgets/plots/colours.h"
#include "widgets/plots/label_layout.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr double markerRadius = 4.5;

QCPRange withMargins(const QCPRange& range) {
    const double margin = std::max(0.1 * range.size(), 1e-3);
    return {range.lower - margin, range.upper + margin};
}

} // namespace

AuditPlot::AuditPlot() : m_rect(new QCPAxisRect(&canvas())) {
    setAccessibleName(tr("Each model's fairness against its quality"));
    body().addElement(0, 0, m_rect);
    // A number may stand at the axis's very end.
    m_rect->setMinimumMargins({8, 15, 22, 8});
    addPainter([this](QPainter& painter) {
        if (!m_tradeoff.points.empty()) {
            painter.setFont(font());
            paintIdeal(painter);
            paintPoints(painter);
            paintLabels(painter);
        }
    });
}

void AuditPlot::setTradeoff(Tradeoff tradeoff) {
    m_tradeoff = std::move(tradeoff);
    const double ideal = m_tradeoff.fairness.ideal.value_or(0);
    const double start = m_tradeoff.points.empty() ? 0 : m_tradeoff.points.front().quality.value;
    QCPRange across(start, start);
    QCPRange up(ideal, ideal);
    for (const auto& [model, label, fairness, quality] : m_tradeoff.points) {
        across.expand({quality.low, quality.high});
        across.expand(quality.value);
        up.expand({fairness.low, fairness.high});
        up.expand(fairness.value);
    }
    QCPAxis& x = *m_rect->axis(QCPAxis::atBottom);
    QCPAxis& y = *m_rect->axis(QCPAxis::atLeft);
    x.setRange(withMargins(across));
    y.setRange(withMargins(up));
    x.setLabel(tr("%1 (better to the right)").arg(qt(m_tradeoff.quality.label)));
    y.setLabel(qt(m_tradeoff.fairness.label));
    redraw();
}

QPointF AuditPlot::placeOf(std::size_t point) const {
    const Tradeoff::Point& own = m_tradeoff.points.at(point);
    return placeOf(own.quality.value, own.fairness.value);
}

QPointF AuditPlot::placeOf(double quality, double fairness) const {
    return {m_rect->axis(QCPAxis::atBottom)->coordToPixel(quality),
            m_rect->axis(QCPAxis::atLeft)->coordToPixel(fairness)};
}

QString AuditPlot::hoverText(QPoint position) const {
    QStringList lines;
    for (std::size_t i = 0; i < m_tradeoff.points.size(); ++i) {
        if (QLineF(position, placeOf(i)).length() <= 3 * markerRadius) {
            lines.append(qt(m_tradeoff.describe(m_tradeoff.points[i])));
        }
    }
    return lines.join('\n');
}

void AuditPlot::paintIdeal(QPainter& painter) const {
    const double ideal = m_tradeoff.fairness.ideal.value_or(0);
    const double y = placeOf(0, ideal).y();
    painter.setPen(QPen(colours::withAlpha(ink(), 170), 1, Qt::DashLine));
    painter.drawLine(QLineF(m_rect->left(), y, m_rect->right(), y));
    // On the side of the line that is nearer the plot's edge, where the points are not.
    const bool above = y < m_rect->center().y();
    const QString text = m_rect->width() > 15 * fontMetrics().height()
                             ? tr("ideal: %1 (fairer near this line)")
                             : tr("ideal: %1");
    painter.drawText(QPointF(m_rect->left() + 6, y + (above ? -4 : fontMetrics().ascent() + 2)),
                     text.arg(ideal));
}

void AuditPlot::paintPoints(QPainter& painter) const {
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [model, label, y, x] : m_tradeoff.points) {
        painter.setPen(QPen(colours::withAlpha(colours::series(model), 170), 1.5));
        painter.drawLine(placeOf(x.low, y.value), placeOf(x.high, y.value));
        painter.drawLine(placeOf(x.value, y.low), placeOf(x.value, y.high));
    }
    for (const auto& [model, label, y, x] : m_tradeoff.points) {
        painter.setPen(QPen(colours::series(model), 2));
        painter.setBrush(model == 0 ? palette().color(QPalette::Base) : colours::series(model));
        painter.drawEllipse(placeOf(x.value, y.value), markerRadius, markerRadius);
    }
}

void AuditPlot::paintLabels(QPainter& painter) const {
    const std::vector<Tradeoff::Point>& points = m_tradeoff.points;
    const QFontMetricsF metrics(font());
    QStringList texts;
    std::vector<LabelWish> wishes;
    wishes.reserve(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        texts.append(metrics.elidedText(qt(points[i].label), Qt::ElideMiddle,
                                        std::min(14 * metrics.height(), 0.55 * m_rect->width())));
        wishes.push_back(
            {placeOf(i), metrics.size(Qt::TextSingleLine, texts.back()) + QSizeF(4, 0)});
    }
    const std::vector<QRectF> boxes = placeLabels(wishes, m_rect->rect(), markerRadius);
    painter.setPen(colours::withAlpha(ink(), 90));
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!boxes[i].isNull()) {
            painter.drawLine(placeOf(i), nearestIn(boxes[i], placeOf(i)));
        }
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (!boxes[i].isNull()) {
            painter.fillRect(boxes[i], colours::withAlpha(palette().color(QPalette::Base), 200));
            painter.setPen(ink());
            painter.drawText(boxes[i], Qt::AlignCenter, texts[static_cast<qsizetype>(i)]);
        }
    }
}

} // namespace headway
