#include "widgets/plots/attention_plot.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {

AttentionPlot::AttentionPlot() : m_rect(new QCPAxisRect(&canvas())) {
    setAccessibleName(tr("The selected head's attention, token by token"));
    setMinimumSize(180, 140);
    body().addElement(0, 0, m_rect);
    m_rect->setMinimumMargins({4, 8, 8, 4});
    m_rect->axis(QCPAxis::atBottom)->setLabel(tr("To token"));
    m_rect->axis(QCPAxis::atLeft)->setLabel(tr("From token"));
    m_rect->axis(QCPAxis::atLeft)->setRangeReversed(true);
    for (const QCPAxis::AxisType side : {QCPAxis::atBottom, QCPAxis::atLeft}) {
        const auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
        ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
        m_rect->axis(side)->setTicker(ticker);
    }
    addPainter([this](QPainter& painter) {
        if (m_cells.isNull()) {
            return;
        }
        const QRectF area = m_rect->rect();
        painter.setRenderHint(QPainter::SmoothPixmapTransform, m_cells.width() > area.width());
        painter.drawImage(area, m_cells);
        const double height = area.height() / m_cells.height();
        painter.setPen(QPen(colours::steered, 1.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(QRectF(area.left(), area.top() + m_query * height, area.width(), height));
    });
    connect(&canvas(), &QCustomPlot::mousePress, this, [this](const QMouseEvent* press) {
        if (const auto cell = cellAt(press->pos())) {
            emit queryPicked(cell->y());
        }
    });
}

float AttentionPlot::brightness(float weight) {
    return std::sqrt(weight);
}

void AttentionPlot::setContent(HeadAttention attention) {
    m_attention = std::move(attention);
    const auto count = static_cast<int>(m_attention.tokens.size());
    m_cells = QImage(count, count, QImage::Format_ARGB32);
    for (int query = 0; query < count; ++query) {
        for (int key = 0; key < count; ++key) {
            const float weight = m_attention.weights.row(query)[key];
            m_cells.setPixel(key, query,
                             weight > 0 ? colours::sequential(brightness(weight)).rgba() : 0);
        }
    }
    for (const QCPAxis::AxisType side : {QCPAxis::atBottom, QCPAxis::atLeft}) {
        if (count > 0) {
            m_rect->axis(side)->setRange(-0.5, count - 0.5);
        }
    }
    redraw();
}

void AttentionPlot::setQuery(int query) {
    m_query = query;
    redraw();
}

QString AttentionPlot::describe(int query, int key) const {
    const auto token = [this](int position) {
        return concat("“", m_attention.tokens[position].text, "” (", position, ")");
    };
    return qt(concat(token(query), " → ", token(key), ", ",
                     percent(m_attention.weights.row(query)[key])))
        .replace('\n', "↵");
}

QString AttentionPlot::hoverText(QPoint position) const {
    const std::optional<QPoint> cell = cellAt(position);
    return cell ? describe(cell->y(), cell->x()) : QString();
}

std::optional<QPoint> AttentionPlot::cellAt(QPoint position) const {
    const QRect area = m_rect->rect();
    if (m_cells.isNull() || !area.contains(position)) {
        return std::nullopt;
    }
    const QPoint inside = position - area.topLeft();
    return QPoint(inside.x() * m_cells.width() / area.width(),
                  inside.y() * m_cells.height() / area.height());
}

} // namespace headway
