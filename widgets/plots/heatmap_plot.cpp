#include "widgets/plots/heatmap_plot.h"

#include "core/base/format.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr int barGap = 14;

/// Beside the cells, the colour bar would take too much of a narrow plot.
bool hasBarOnTop(const QCustomPlot& canvas) {
    const QSize size = canvas.viewport().size();
    return size.width() < 520 && size.width() < 2 * size.height();
}

/// Whole numbers, as many as fit.
class IndexTicker : public QCPAxisTicker {
public:
    explicit IndexTicker(std::function<int()> room) : m_room(std::move(room)) {}

protected:
    double getTickStep(const QCPRange& range) override {
        for (const double step : {1, 2, 5, 10, 20}) {
            if (range.size() / step <= m_room()) {
                return step;
            }
        }
        return 50;
    }

private:
    std::function<int()> m_room;
};

ColourBar barOf(const ProbeResult& result) {
    std::vector<double> accuracies(result.heads.size());
    std::ranges::transform(result.heads, accuracies.begin(),
                           [](const HeadProbe& head) { return head.select.accuracy; });
    return ColourBar::spanning(accuracies,
                               {{HeatmapPlot::tr("majority"), result.controls.majority},
                                {HeatmapPlot::tr("words only"), result.controls.surface.accuracy},
                                {HeatmapPlot::tr("shuffled"), result.controls.shuffledMax}});
}

ColourBar barOf(const HeadMapRun& map) {
    if (!map.isCausal()) {
        return {0, 1, {{HeatmapPlot::tr("chance"), map.baseline}}};
    }
    double reach = 0.001;
    for (const Estimate& cell : map.cells) {
        reach = std::max(reach, std::abs(cell.value));
    }
    const auto write = [](double value) {
        return value == 0 ? "0" : QString::asprintf("%+.2g", value);
    };
    return {-reach, reach, {{HeatmapPlot::tr("no change"), 0}}, write, true};
}

} // namespace

HeatmapPlot::HeatmapPlot() : m_rect(new QCPAxisRect(&canvas())) {
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("Probe accuracy by layer and head"));
    body().addElement(0, 0, m_rect);
    m_rect->axis(QCPAxis::atBottom)->setLabel(tr("Layer"));
    m_rect->axis(QCPAxis::atBottom)->setTicker(QSharedPointer<IndexTicker>::create([this] {
        return canvas().viewport().width() / (3 * fontMetrics().height());
    }));
    m_rect->axis(QCPAxis::atLeft)->setTicker(QSharedPointer<IndexTicker>::create([this] {
        const int bar = hasBarOnTop(canvas()) ? ColourBar::heightAcross(font()) : 0;
        // A figure's title and caption take their part of the canvas.
        const int height = isVisible() ? canvas().viewport().height() : body().rect().height();
        return (height - bar) * 2 / (3 * fontMetrics().height());
    }));

    connect(&canvas(), &QCustomPlot::beforeReplot, this, [this] { makeRoomForBar(); });
    addPainter([this](QPainter& painter) {
        if (m_content.probes) {
            paintCells(painter);
            const QRectF cells = m_rect->rect();
            if (hasBarOnTop(canvas())) {
                const double height = ColourBar::heightAcross(font());
                m_bar.paintAcross(painter,
                                  {cells.left(), cells.top() - height - 6, cells.width(), height},
                                  font(), ink());
            } else {
                m_bar.paint(painter,
                            {cells.right() + barGap, cells.top(),
                             static_cast<double>(m_bar.width(font())), cells.height()},
                            font(), ink());
            }
        }
    });
    connect(&canvas(), &QCustomPlot::mousePress, this, [this](const QMouseEvent* press) {
        setFocus();
        if (const auto head = headAt(press->pos())) {
            emit headSelected(*head);
        }
    });
    connect(&canvas(), &QCustomPlot::mouseDoubleClick, this, [this](const QMouseEvent* click) {
        if (const auto head = headAt(click->pos())) {
            emit headToggled(*head);
        }
    });
}

void HeatmapPlot::setContent(const Content& content) {
    if (content == m_content) {
        return;
    }
    m_content = content;
    if (content.probes) {
        const ProbeResult& result = content.probes->result;
        m_order.assign(result.grid.layers, {});
        const std::vector<HeadId> ranking = result.ranking();
        for (int index = 0; index < result.grid.count(); ++index) {
            const HeadId head = content.sorted ? ranking[index] : result.grid.at(index);
            m_order[head.layer].push_back(head.head);
        }
        m_bar = content.map ? barOf(*content.map) : barOf(result);
        m_rect->axis(QCPAxis::atBottom)->setRange(-0.5, result.grid.layers - 0.5);
        m_rect->axis(QCPAxis::atLeft)->setRange(-0.5, result.grid.heads - 0.5);
        m_rect->axis(QCPAxis::atLeft)
            ->setLabel(content.sorted ? tr("Heads, from the best (0)") : tr("Head"));
        m_rect->axis(QCPAxis::atLeft)->setTicks(result.site == Site::Heads);
        if (result.site == Site::Residual) {
            m_rect->axis(QCPAxis::atLeft)->setLabel(tr("Residual stream"));
        }
    }
    makeRoomForBar();
    redraw();
}

void HeatmapPlot::makeRoomForBar() {
    m_rect->setMinimumMargins(hasBarOnTop(canvas())
                                  ? QMargins(8, ColourBar::heightAcross(font()) + 10, 10, 8)
                                  : QMargins(8, 10, barGap + m_bar.width(font()), 8));
}

int HeatmapPlot::rowOf(HeadId head) const {
    const std::vector<int>& column = m_order[head.layer];
    return static_cast<int>(std::find(column.begin(), column.end(), head.head) - column.begin());
}

QRectF HeatmapPlot::cellRect(HeadId head) const {
    // On whole pixels, so that neighbours meet with no seam.
    const auto corner = [&](double offset) {
        return QPointF(
            std::round(m_rect->axis(QCPAxis::atBottom)->coordToPixel(head.layer + offset)),
            std::round(m_rect->axis(QCPAxis::atLeft)->coordToPixel(rowOf(head) - offset)));
    };
    return {corner(-0.5), corner(0.5)};
}

std::optional<HeadId> HeatmapPlot::headAt(QPoint position) const {
    const auto index = [&](QCPAxis::AxisType side, int pixel) {
        return static_cast<int>(std::lround(m_rect->axis(side)->pixelToCoord(pixel + 0.5)));
    };
    const HeadId place{index(QCPAxis::atBottom, position.x()),
                       index(QCPAxis::atLeft, position.y())};
    if (!m_content.probes || !m_content.probes->result.grid.contains(place)) {
        return std::nullopt;
    }
    return HeadId{place.layer, m_order[place.layer][place.head]};
}

QString HeatmapPlot::hoverText(QPoint position) const {
    const auto head = headAt(position);
    if (!head) {
        return {};
    }
    const ProbeResult& result = m_content.probes->result;
    const std::vector<HeadId> ranking = result.ranking();
    const HeadProbe& probe = result.at(*head);
    const HeadMapRunPtr& map = m_content.map;
    const std::string mapped =
        map ? concat("\n", map->title(), ": ", map->text(map->at(*head)), ", n = ", map->samples)
            : "";
    return qt(concat(result.label(*head), ", rank ",
                     std::find(ranking.begin(), ranking.end(), *head) - ranking.begin() + 1, " of ",
                     ranking.size(), "\nSelect: ", probe.select.text(), ", n = ", probe.select.rows,
                     "\nTest: ", probe.test.text(), ", n = ", probe.test.rows, mapped));
}

void HeatmapPlot::keyPressEvent(QKeyEvent* event) {
    static const QHash<int, QPoint> moves{{Qt::Key_Left, {-1, 0}},
                                          {Qt::Key_Right, {1, 0}},
                                          {Qt::Key_Up, {0, 1}},
                                          {Qt::Key_Down, {0, -1}}};
    const std::optional<HeadId> head = m_content.selected;
    if (head && event->key() == Qt::Key_Space) {
        emit headToggled(*head);
    } else if (head && moves.contains(event->key())) {
        const QPoint move = moves[event->key()];
        const HeadId place{head->layer + move.x(), rowOf(*head) + move.y()};
        if (m_content.probes->result.grid.contains(place)) {
            emit headSelected({place.layer, m_order[place.layer][place.head]});
        }
    } else {
        Plot::keyPressEvent(event);
    }
}

void HeatmapPlot::paintCells(QPainter& painter) const {
    const ProbeResult& result = m_content.probes->result;
    const HeadMapRunPtr& map = m_content.map;
    for (int index = 0; index < result.grid.count(); ++index) {
        painter.fillRect(
            cellRect(result.grid.at(index)),
            m_bar.colourOf(map ? map->cells[index].value : result.heads[index].select.accuracy));
    }

    painter.setRenderHint(QPainter::Antialiasing);
    for (int index = 0; map && map->isCausal() && index < result.grid.count(); ++index) {
        if (!map->standsOut(map->cells[index])) {
            const QRectF cell = cellRect(result.grid.at(index));
            // It must show most on the strong colours, which are the ones that could mislead.
            const QColor ink = colours::inkOn(m_bar.colourOf(map->cells[index].value));
            painter.setPen(ink == Qt::white ? QPen(ink, 1.4)
                                            : QPen(colours::withAlpha(ink, 80), 0.8));
            painter.drawLine(cell.bottomLeft(), cell.topRight());
        }
    }
    painter.setBrush(Qt::NoBrush);
    for (const HeadId head : m_content.outlined) {
        const QRectF cell = cellRect(head);
        const double inset = std::min({1.0, cell.width() / 8, cell.height() / 8});
        painter.setPen(
            QPen(colours::steered, 2 * inset, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
        painter.drawRect(cell.adjusted(inset, inset, -inset, -inset));
    }
    if (m_content.selected) {
        const QRectF cell = cellRect(*m_content.selected);
        const double radius = std::clamp(std::min(cell.width(), cell.height()) / 4, 2.0, 5.0);
        painter.setBrush(Qt::black);
        painter.setPen(QPen(Qt::white, 1.5));
        painter.drawEllipse(cell.center(), radius, radius);
    }
}

} // namespace headway
