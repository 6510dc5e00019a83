#include "widgets/plots/sweep_grid.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr int barGap = 10;

/// One place on the axis for each value, and a label at every `stride`-th.
template <typename Number>
void spread(QCPAxis& axis, const std::vector<Number>& values, std::size_t stride = 1) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (std::size_t i = 0; i < values.size(); ++i) {
        ticker->addTick(static_cast<double>(i),
                        i % stride == 0 ? qt(concat(values[i])) : QString());
    }
    axis.setTicker(ticker);
    axis.setRange(-0.5, static_cast<double>(values.size()) - 0.5);
}

template <typename Number>
double placeOf(const std::vector<Number>& values, Number value) {
    return static_cast<double>(std::ranges::find(values, value) - values.begin());
}

/// Lines, since a patterned brush would be a bitmap in SVG and PDF.
void hatch(QPainter& painter, const QRectF& cell) {
    constexpr int gap = 7;
    for (int along = gap; along < cell.width() + cell.height(); along += gap) {
        const double right = std::min<double>(along, cell.width());
        const double down = std::min<double>(along, cell.height());
        painter.drawLine(cell.topLeft() + QPointF(right, along - right),
                         cell.topLeft() + QPointF(along - down, down));
    }
}

QSize cellSize(const QCPAxisRect& rect, const Sweep& sweep) {
    return {rect.width() / std::max(static_cast<int>(sweep.alphas.size()), 1),
            rect.height() / std::max(static_cast<int>(sweep.heads.size()), 1)};
}

QString inPoints(double gain) {
    const QString size = qt(formatValue(Metric::Mc1, gain));
    return gain >= 0.0005 ? "+" + size : size;
}

QString inNats(double value) {
    return qt(fixed(value, 2));
}

} // namespace

SweepGrid::SweepGrid(QCPAxisRect* rect, Shows shows) : m_rect(rect), m_shows(shows) {
    rect->axis(QCPAxis::atLeft)->setLabel("K");
    // The heatmaps are stacked, and share the lowest one's axis, which hangs below their column.
    rect->axis(QCPAxis::atBottom)->setLabel("α");
    rect->axis(QCPAxis::atBottom)->setLabelPadding(0);
    rect->axis(QCPAxis::atBottom)->setVisible(shows == Shows::Kl);
    rect->setAutoMargins(QCP::msLeft | QCP::msTop | QCP::msRight);
    rect->setMargins({0, 0, 0, 2});
}

void SweepGrid::setSweep(const Sweep& sweep, const Tuning& tuning) {
    m_sweep = &sweep;
    m_tuning = tuning;
    spread(*m_rect->axis(QCPAxis::atBottom), sweep.alphas);
    spread(*m_rect->axis(QCPAxis::atLeft), sweep.heads);
    // Each scale takes in the unsteered model.
    std::vector<double> values{m_shows == Shows::CrossEntropy ? sweep.baselineCrossEntropy : 0};
    for (const SweepPoint& point : sweep.points) {
        if (point.draw == 0) {
            values.push_back(valueOf(point));
        }
    }
    m_bar = ColourBar::spanning(values, {});
    if (m_shows == Shows::Benefit) {
        // No change takes the middle colour, even where every other cell is a loss.
        m_bar.high = std::max(m_bar.high, -m_bar.low);
        m_bar.low = -m_bar.high;
    }
    m_bar.write = m_shows == Shows::Benefit ? inPoints : inNats;
}

void SweepGrid::makeRoom(const QFont& font) {
    m_rect->setMinimumMargins({8, QFontMetrics(font).height() + 8, barGap + m_bar.width(font), 2});
    if (m_sweep != nullptr && m_rect->width() > 0) {
        std::size_t widest = 0;
        for (const double alpha : m_sweep->alphas) {
            widest = std::max<std::size_t>(widest,
                                           QFontMetrics(font).horizontalAdvance(qt(concat(alpha))));
        }
        spread(*m_rect->axis(QCPAxis::atBottom), m_sweep->alphas,
               1 + (widest + 3) * m_sweep->alphas.size() / m_rect->width());
    }
}

double SweepGrid::valueOf(const SweepPoint& point) const {
    if (m_shows == Shows::Benefit) {
        return point.gainIn(m_tuning.benefit).value;
    }
    return m_shows == Shows::Kl ? point.kl : point.crossEntropy;
}

QString SweepGrid::title() const {
    // A narrow heatmap has room for about 30 characters.
    const bool brief =
        m_rect->width() < 25 * QFontInfo(m_rect->axis(QCPAxis::atLeft)->labelFont()).pixelSize();
    if (m_shows == Shows::Benefit) {
        const double baseline = m_sweep->baseline.at(static_cast<std::size_t>(m_tuning.benefit));
        return qt(concat(labelOf(m_tuning.benefit),
                         brief ? " gain, points over " : " gain, in points; unsteered ",
                         formatValue(m_tuning.benefit, baseline)));
    }
    if (m_shows == Shows::Kl) {
        return qt(concat(brief ? "KL, nats; hatched above "
                               : "KL, in nats; hatched cells are over the budget of ",
                         m_tuning.klBudget));
    }
    return (brief ? "CE, nats; unsteered " : "Cross-entropy, in nats; unsteered ") +
           inNats(m_sweep->baselineCrossEntropy);
}

QRectF SweepGrid::cellRect(int topK, double alpha) const {
    const auto corner = [&](double offset) {
        const double column = placeOf(m_sweep->alphas, alpha) + offset;
        const double row = placeOf(m_sweep->heads, topK) - offset;
        return QPointF(std::round(m_rect->axis(QCPAxis::atBottom)->coordToPixel(column)),
                       std::round(m_rect->axis(QCPAxis::atLeft)->coordToPixel(row)));
    };
    return {corner(-0.5), corner(0.5)};
}

const SweepPoint* SweepGrid::pointAt(QPoint position) const {
    const auto point = std::ranges::find_if(m_sweep->points, [&](const SweepPoint& each) {
        return each.draw == 0 && cellRect(each.topK, each.alpha).contains(position);
    });
    return point == m_sweep->points.end() ? nullptr : &*point;
}

void SweepGrid::paintCell(QPainter& painter, const SweepPoint& point) const {
    const QRectF cell = cellRect(point.topK, point.alpha);
    const QColor colour = colourOf(point);
    painter.fillRect(cell, colour);
    if (point.kl > m_tuning.klBudget) {
        painter.setPen(colours::withAlpha(colours::inkOn(colour), 110));
        hatch(painter, cell);
    }
    const QString text = m_bar.write(valueOf(point));
    QRectF patch(0, 0, painter.fontMetrics().horizontalAdvance(text) + 4,
                 painter.fontMetrics().ascent());
    patch.moveCenter(cell.center());
    // Cells differ by a pixel, which must not decide which of them get their number.
    if (patch.width() <= cellSize(*m_rect, *m_sweep).width() &&
        patch.height() <= cellSize(*m_rect, *m_sweep).height()) {
        painter.fillRect(patch, colour);
        painter.setPen(colours::inkOn(colour));
        painter.drawText(cell, Qt::AlignCenter | Qt::TextDontClip, text);
    }
}

void SweepGrid::paint(QPainter& painter, const QColor& ink,
                      std::optional<std::pair<int, double>> current) const {
    const QRectF area = m_rect->rect();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(ink);
    painter.drawText(area.topLeft() - QPointF(0, painter.fontMetrics().descent() + 3), title());
    // What is not measured yet stays this grey.
    painter.fillRect(area, colours::withAlpha(ink, 18));
    const QFont font = painter.font();
    if (cellSize(*m_rect, *m_sweep).width() < QFontMetrics(font).horizontalAdvance("+00.0") + 4) {
        QFont small = font;
        small.setPixelSize(qRound(QFontInfo(font).pixelSize() * 0.86));
        painter.setFont(small);
    }
    for (const SweepPoint& point : m_sweep->points) {
        if (point.draw == 0) {
            paintCell(painter, point);
        }
    }
    painter.setFont(font);
    painter.setBrush(Qt::NoBrush);
    if (const SweepPoint* best = bestPoint(*m_sweep, m_tuning)) {
        for (const auto& [colour, inset] :
             {std::pair(QColor(Qt::white), 2.5), std::pair(colours::steered, 1.0)}) {
            painter.setPen(QPen(colour, 2, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
            painter.drawRect(
                cellRect(best->topK, best->alpha).adjusted(inset, inset, -inset, -inset));
        }
    }
    if (current && m_sweep->find(current->first, current->second) != nullptr) {
        const QRectF cell = cellRect(current->first, current->second);
        painter.setBrush(Qt::black);
        painter.setPen(QPen(Qt::white, 1.5));
        painter.drawEllipse(QPointF(cell.left() + 11, cell.center().y()), 4, 4);
    }
    m_bar.paint(
        painter,
        {area.right() + barGap, area.top(), static_cast<double>(m_bar.width(font)), area.height()},
        font, ink);
}

} // namespace headway
