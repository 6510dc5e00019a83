#include "widgets/plots/colour_bar.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <QFontMetrics>
#include <QPainter>

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

constexpr int barWidth = 12;
constexpr int leaderWidth = 14;
constexpr int bands = 64;

QString written(const ColourBar& bar, double value, int decimals) {
    return bar.write ? bar.write(value) : qt(percent(value, decimals));
}

QColor colourAt(const ColourBar& bar, double fraction) {
    return bar.diverging ? colours::diverging(fraction) : colours::sequential(fraction);
}

QString labelOf(const ColourBar& bar, const ColourBar::Mark& mark) {
    return written(bar, mark.value, 1) + " " + mark.name;
}

/// Moves ascending positions as little as two sweeps can, until they are `gap` apart and in range.
std::vector<double> spreadOut(std::vector<double> positions, double gap, double first,
                              double last) {
    for (double& position : positions) {
        position = std::max(position, first);
        first = position + gap;
    }
    std::for_each(positions.rbegin(), positions.rend(), [&](double& position) {
        position = std::min(position, last);
        last = position - gap;
    });
    return positions;
}

} // namespace

ColourBar ColourBar::spanning(const std::vector<double>& values, std::vector<Mark> marks) {
    std::stable_sort(marks.begin(), marks.end(),
                     [](const Mark& a, const Mark& b) { return a.value > b.value; });
    auto [least, most] = std::ranges::minmax(values);
    for (const Mark& mark : marks) {
        least = std::min(least, mark.value);
        most = std::max(most, mark.value);
    }
    const double low = std::floor(100 * least) / 100;
    const double high = std::ceil(100 * most) / 100;
    return {low, std::max(high, low + 0.01), std::move(marks)};
}

QColor ColourBar::colourOf(double value) const {
    return colourAt(*this, (value - low) / (high - low));
}

int ColourBar::width(const QFont& font) const {
    const QFontMetrics metrics(font);
    int widest = std::max(metrics.horizontalAdvance(written(*this, low, 0)),
                          metrics.horizontalAdvance(written(*this, high, 0)));
    for (const Mark& mark : marks) {
        widest = std::max(widest,
                          barWidth + leaderWidth + metrics.horizontalAdvance(labelOf(*this, mark)));
    }
    return widest + 6;
}

void ColourBar::paint(QPainter& painter, const QRectF& area, const QFont& font,
                      const QColor& ink) const {
    const double line = QFontMetrics(font).height();
    const QRectF bar(area.left(), area.top() + line + 2, barWidth, area.height() - 2 * line - 4);
    for (int band = 0; band < bands; ++band) {
        // Each runs to the bottom, so that no seam shows between them.
        painter.fillRect(bar.adjusted(0, bar.height() * band / bands, 0, 0),
                         colourAt(*this, 1 - (band + 0.5) / bands));
    }
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(area, Qt::AlignTop | Qt::AlignLeft, written(*this, high, 0));
    painter.drawText(area, Qt::AlignBottom | Qt::AlignLeft, written(*this, low, 0));

    std::vector<double> levels;
    levels.reserve(marks.size());
    for (const Mark& mark : marks) {
        levels.push_back(bar.bottom() - bar.height() * (mark.value - low) / (high - low));
    }
    const auto labels = spreadOut(levels, line, bar.top() + line / 2, bar.bottom() - line / 2);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < marks.size(); ++i) {
        const double textLeft = bar.right() + leaderWidth;
        painter.fillRect(QRectF(bar.left(), levels[i] - 1, barWidth, 2), Qt::white);
        painter.drawLine(QPointF(bar.right(), levels[i]), QPointF(textLeft - 3, labels[i]));
        painter.drawText(QRectF(textLeft, labels[i] - line / 2, area.width(), line),
                         Qt::AlignVCenter | Qt::AlignLeft, labelOf(*this, marks[i]));
    }
}

int ColourBar::heightAcross(const QFont& font) {
    return 2 * QFontMetrics(font).height() + leaderWidth / 2 + barWidth + 2;
}

void ColourBar::paintAcross(QPainter& painter, const QRectF& area, const QFont& font,
                            const QColor& ink) const {
    const QFontMetricsF metrics(font);
    const QString least = written(*this, low, 0);
    const QString most = written(*this, high, 0);
    const QRectF row(area.left(), area.bottom() - barWidth - 2, area.width(), barWidth);
    const QRectF bar = row.adjusted(metrics.horizontalAdvance(least) + 5, 0,
                                    -metrics.horizontalAdvance(most) - 5, 0);
    for (int band = 0; band < bands; ++band) {
        painter.fillRect(bar.adjusted(bar.width() * band / bands, 0, 0, 0),
                         colourAt(*this, (band + 0.5) / bands));
    }
    painter.setFont(font);
    painter.setPen(ink);
    painter.drawText(row, Qt::AlignVCenter | Qt::AlignLeft | Qt::TextDontClip, least);
    painter.drawText(row, Qt::AlignVCenter | Qt::AlignRight | Qt::TextDontClip, most);

    const std::vector<Mark> ascending(marks.rbegin(), marks.rend());
    std::vector<double> levels;
    double widest = 0;
    for (const Mark& mark : ascending) {
        levels.push_back(bar.left() + bar.width() * (mark.value - low) / (high - low));
        widest = std::max(widest, metrics.horizontalAdvance(mark.name));
    }
    const auto labels =
        spreadOut(levels, widest + 2, area.left() + widest / 2, area.right() - widest / 2);
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t i = 0; i < ascending.size(); ++i) {
        const QRectF box(labels[i] - widest / 2, area.top(), widest, 2 * metrics.height());
        painter.fillRect(QRectF(levels[i] - 1, bar.top(), 2, barWidth), Qt::white);
        painter.drawLine(QPointF(levels[i], bar.top()), QPointF(labels[i], box.bottom()));
        painter.drawText(box, Qt::AlignHCenter | Qt::TextDontClip,
                         ascending[i].name + '\n' + written(*this, ascending[i].value, 1));
    }
}

} // namespace headway
