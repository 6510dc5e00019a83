#include "widgets/plots/sweep_tradeoff.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

#include <numbers>

namespace headway {
namespace {

constexpr int bandAlpha = 36;

double rootOf(double kl) {
    return std::sqrt(std::max(kl, 0.0));
}

/// Round values of KL, far enough apart on an axis that ends at √KL = `end` and is
/// `pixels` long.
QSharedPointer<QCPAxisTickerText> rootTicker(double end, int pixels) {
    const double gap = end * std::clamp(42.0 / std::max(pixels, 1), 1.0 / 12, 1.0 / 4);
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    ticker->addTick(0, "0");
    double last = 0;
    for (int power = -6; power <= 3; ++power) {
        for (const int digit : {1, 2, 5}) {
            const double kl = digit * std::pow(10.0, power);
            if (rootOf(kl) - last > gap) {
                last = rootOf(kl);
                ticker->addTick(last, qt(concat(kl)));
            }
        }
    }
    return ticker;
}

/// The lines differ in their markers' shape too, for print in grey.
void paintMarker(QPainter& painter, QPointF place, std::size_t series) {
    const int corners = std::array{12, 3, 4, 5}.at(series % 4);
    const double radius = corners == 12 ? 3.5 : 4.8;
    QPolygonF shape;
    for (int corner = 0; corner < corners; ++corner) {
        shape.append(QLineF::fromPolar(radius, 90 + 360.0 * corner / corners).p2() + place);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::series(series));
    painter.drawPolygon(shape);
}

void paintCross(QPainter& painter, QPointF place, const QColor& ink) {
    painter.setPen(QPen(colours::withAlpha(ink, 130), 1.2));
    for (const QPointF arm : {QPointF(2.5, 2.5), QPointF(2.5, -2.5)}) {
        painter.drawLine(place - arm, place + arm);
    }
}

struct LegendEntry {
    QString text;
    double left = 0;
    int row = 0;
};

/// The random directions, if there are any, and then each K; in rows of at most `width`.
std::vector<LegendEntry> legendOf(const Sweep& sweep, const QFontMetrics& metrics, int width) {
    std::vector<LegendEntry> entries;
    if (sweep.controls > 0) {
        entries.push_back({"random directions"});
    }
    for (const int heads : sweep.heads) {
        entries.push_back({qt(concat("K ", heads))});
    }
    LegendEntry next;
    for (LegendEntry& entry : entries) {
        const int length = metrics.horizontalAdvance(entry.text) + 16;
        if (next.left > 0 && next.left + length > width + 10) {
            next = {.row = next.row + 1};
        }
        entry.left = next.left;
        entry.row = next.row;
        next.left += length + 10;
    }
    return entries;
}

} // namespace

SweepTradeoff::SweepTradeoff(QCPAxisRect* rect) : m_rect(rect) {
    rect->axis(QCPAxis::atBottom)->setLabel("KL on general text, in nats (square-root scale)");
    rect->axis(QCPAxis::atBottom)->setLabelPadding(0);
}

void SweepTradeoff::setSweep(const Sweep& sweep, const Tuning& tuning) {
    m_sweep = &sweep;
    m_tuning = tuning;
    double drift = std::max(tuning.klBudget, 0.001);
    QCPRange gains(-0.5, 0.5);
    for (const SweepPoint& point : sweep.points) {
        drift = std::max(drift, point.kl);
        gains.expand(100 * point.gainIn(tuning.benefit).value);
    }
    m_rect->axis(QCPAxis::atBottom)->setRange(0, 1.04 * rootOf(drift));
    QCPAxis& up = *m_rect->axis(QCPAxis::atLeft);
    up.setRange(gains);
    up.scaleRange(1.16);
    up.setLabel(qt(labelOf(tuning.benefit) + " gain, in points"));
}

void SweepTradeoff::makeRoom(const QFont& font) {
    const QFontMetrics metrics(font);
    // Before its first layout it has no width.
    const int width = m_rect->width() > 0 ? m_rect->width() : 500;
    const auto legend =
        m_sweep != nullptr ? legendOf(*m_sweep, metrics, width) : std::vector<LegendEntry>();
    const int rows = legend.empty() ? 1 : legend.back().row + 1;
    m_rect->setMinimumMargins({8, rows * metrics.height() + 8, 18, 2});
    QCPAxis& across = *m_rect->axis(QCPAxis::atBottom);
    across.setTicker(rootTicker(across.range().upper, width));
}

QPointF SweepTradeoff::positionOf(double kl, double benefit) const {
    return {m_rect->axis(QCPAxis::atBottom)->coordToPixel(rootOf(kl)),
            m_rect->axis(QCPAxis::atLeft)->coordToPixel(100 * benefit)};
}

QPointF SweepTradeoff::positionOf(const SweepPoint& point) const {
    return positionOf(point.kl, point.gainIn(m_tuning.benefit).value);
}

const SweepPoint* SweepTradeoff::pointAt(QPoint position) const {
    double nearest = 9;
    const SweepPoint* found = nullptr;
    for (const SweepPoint& point : m_sweep->points) {
        if (const double distance = QLineF(position, positionOf(point)).length();
            distance < nearest) {
            nearest = distance;
            found = &point;
        }
    }
    return found;
}

void SweepTradeoff::paintBand(QPainter& painter, const QColor& ink) const {
    // The band's edges are straight in KL, and so curved here.
    constexpr int pieces = 24;
    const std::vector<BenefitAtKl> corners = randomBand(*m_sweep, m_tuning.benefit);
    QPolygonF outline;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const BenefitAtKl& from = corners[i];
        const BenefitAtKl& to = corners[(i + 1) % corners.size()];
        for (int piece = 0; piece < pieces; ++piece) {
            const double share = (1 - std::cos(std::numbers::pi * piece / pieces)) / 2;
            outline.append(positionOf(std::lerp(from.kl, to.kl, share),
                                      std::lerp(from.benefit, to.benefit, share)));
        }
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(colours::withAlpha(ink, bandAlpha));
    painter.drawPolygon(outline);
    for (const SweepPoint& point : m_sweep->points) {
        if (point.draw != 0) {
            paintCross(painter, positionOf(point), ink);
        }
    }
}

void SweepTradeoff::paintLines(QPainter& painter) const {
    for (std::size_t series = 0; series < m_sweep->heads.size(); ++series) {
        QPolygonF line;
        for (const double alpha : m_sweep->alphas) {
            if (const SweepPoint* point = m_sweep->find(m_sweep->heads[series], alpha)) {
                line.append(positionOf(*point));
            }
        }
        painter.setPen(QPen(colours::series(series), 1.8));
        painter.drawPolyline(line);
        for (const QPointF place : line) {
            paintMarker(painter, place, series);
        }
    }
    if (const SweepPoint* best = bestPoint(*m_sweep, m_tuning)) {
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(colours::steered, 2));
        painter.drawEllipse(positionOf(*best), 8, 8);
    }
}

void SweepTradeoff::paintLegend(QPainter& painter, const QColor& ink) const {
    const QFontMetrics metrics = painter.fontMetrics();
    const std::vector<LegendEntry> entries = legendOf(*m_sweep, metrics, m_rect->width());
    const std::size_t firstLine = m_sweep->controls > 0 ? 1 : 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        const double rowsUp = entries.back().row - entries[i].row + 0.5;
        const QPointF place = QPointF(m_rect->topLeft()) +
                              QPointF(6 + entries[i].left, -rowsUp * metrics.height() - 3);
        if (i < firstLine) {
            painter.fillRect(QRectF(place - QPointF(6, 6), QSizeF(12, 12)),
                             colours::withAlpha(ink, bandAlpha));
            paintCross(painter, place, ink);
        } else {
            paintMarker(painter, place, i - firstLine);
        }
        painter.setPen(ink);
        painter.drawText(place + QPointF(10, metrics.capHeight() / 2.0), entries[i].text);
    }
}

void SweepTradeoff::paint(QPainter& painter, const QColor& ink) const {
    const QRectF area = m_rect->rect();
    const QPointF limit = positionOf(m_tuning.klBudget, 0);
    painter.setRenderHint(QPainter::Antialiasing);
    paintBand(painter, ink);
    painter.setPen(colours::withAlpha(ink, 90));
    painter.drawLine(QPointF(area.left(), limit.y()), QPointF(area.right(), limit.y()));
    painter.setPen(QPen(colours::withAlpha(ink, 170), 1, Qt::DashLine));
    painter.drawLine(QPointF(limit.x(), area.top()), QPointF(limit.x(), area.bottom()));
    const QString budget = "budget";
    const int width = painter.fontMetrics().horizontalAdvance(budget);
    const double left = limit.x() < area.center().x() ? limit.x() + 5 : limit.x() - width - 5;
    painter.setPen(ink);
    painter.drawText(QPointF(left, area.bottom() - 6), budget);
    paintLines(painter);
    paintLegend(painter, ink);
}

} // namespace headway
