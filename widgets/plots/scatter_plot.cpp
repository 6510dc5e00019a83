#include "widgets/plots/scatter_plot.h"

#include "core/base/names.h"
#include "sessions/probe_reading.h"
#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr int densityHeight = 46;
constexpr int densityWidth = 64;
constexpr int widestLegend = 120;
/// Of the legend's marker and the gaps around it.
constexpr int markerWidth = 14;

QString legendOf(const ProbeRunPtr& run, int label) {
    return qt(className(run ? run->request : ProbeRequest(), label)).simplified();
}

QColor colourOf(int label) {
    return label == 1 ? colours::trueClass : colours::falseClass;
}

/// The classes differ in shape too, for print in grey.
QCPScatterStyle markerOf(int label, double size, int alpha) {
    return {label == 1 ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssTriangle,
            QPen(colours::withAlpha(colourOf(label), std::min(255, alpha + 70)), 0.6),
            colours::withAlpha(colourOf(label), alpha), size};
}

QVector<double> toQt(const std::vector<double>& values) {
    return {values.begin(), values.end()};
}

std::pair<QString, QString> axisLabels(ScatterAxes axes) {
    switch (axes) {
    case ScatterAxes::Probe:
        return {ScatterPlot::tr("Probe direction"), ScatterPlot::tr("Orthogonal probe")};
    case ScatterAxes::Components:
        return {ScatterPlot::tr("First principal component"), ScatterPlot::tr("Second component")};
    case ScatterAxes::MassMean:
        return {ScatterPlot::tr("Mass-mean direction"), ScatterPlot::tr("Main other component")};
    }
    return {};
}

} // namespace

ScatterPlot::ScatterPlot()
    : m_main(new QCPAxisRect(&canvas())), m_top(new QCPAxisRect(&canvas())),
      m_side(new QCPAxisRect(&canvas())) {
    setAccessibleName(tr("The selected head's held-out examples"));
    arrange();
    m_graphs = {addClass(0), addClass(1)};
    addPainter([this](QPainter& painter) { paintNotes(painter); });
    canvas().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    connect(&canvas(), &QCustomPlot::mouseDoubleClick, this, &ScatterPlot::showEverything);
}

void ScatterPlot::arrange() {
    body().addElement(0, 0, m_top);
    body().addElement(1, 0, m_main);
    body().addElement(1, 1, m_side);
    body().setRowSpacing(0);
    body().setColumnSpacing(0);
    m_top->setMinimumSize(0, densityHeight);
    m_top->setMaximumSize(QWIDGETSIZE_MAX, densityHeight);
    // The legend stands above this density, and may widen it.
    connect(&canvas(), &QCustomPlot::beforeReplot, this, [this] {
        const int legend = std::max(fontMetrics().horizontalAdvance(legendOf(m_probes, 0)),
                                    fontMetrics().horizontalAdvance(legendOf(m_probes, 1)));
        const int width = std::clamp(legend + markerWidth + 1, densityWidth, widestLegend);
        m_side->setMinimumSize(width, 0);
        m_side->setMaximumSize(width, QWIDGETSIZE_MAX);
    });
    m_main->setMinimumMargins({8, 2, 2, 8});
    m_top->setMinimumMargins({0, 6, 0, 0});
    m_side->setMinimumMargins({0, 0, 6, 0});

    auto* margins = new QCPMarginGroup(&canvas());
    m_main->setMarginGroup(QCP::msLeft | QCP::msRight | QCP::msTop | QCP::msBottom, margins);
    m_top->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
    m_side->setMarginGroup(QCP::msTop | QCP::msBottom, margins);
    for (QCPAxisRect* rect : {m_top, m_side}) {
        rect->setRangeDrag({});
        rect->setRangeZoom({});
        for (QCPAxis* axis : rect->axes()) {
            axis->setVisible(false);
        }
    }
    for (const auto& [side, rect] :
         {std::pair(QCPAxis::atBottom, m_top), std::pair(QCPAxis::atLeft, m_side)}) {
        connect(m_main->axis(side), qOverload<const QCPRange&>(&QCPAxis::rangeChanged),
                rect->axis(side), qOverload<const QCPRange&>(&QCPAxis::setRange));
    }
}

ScatterPlot::ClassGraphs ScatterPlot::addClass(int label) {
    const ClassGraphs graphs{
        canvas().addGraph(m_main->axis(QCPAxis::atBottom), m_main->axis(QCPAxis::atLeft)),
        canvas().addGraph(m_top->axis(QCPAxis::atBottom), m_top->axis(QCPAxis::atLeft)),
        canvas().addGraph(m_side->axis(QCPAxis::atLeft), m_side->axis(QCPAxis::atBottom))};
    graphs.points->setLineStyle(QCPGraph::lsNone);
    // It would leave out points that can still be hovered.
    graphs.points->setAdaptiveSampling(false);
    for (QCPGraph* density : {graphs.alongX, graphs.alongY}) {
        density->setPen(QPen(colourOf(label), 1.4));
        density->setBrush(colours::withAlpha(colourOf(label), 55));
    }
    return graphs;
}

void ScatterPlot::setContent(ProbeRunPtr probes, Scatter scatter) {
    m_probes = std::move(probes);
    m_scatter = std::move(scatter);
    const bool crowded = m_scatter.byLabel[0].rows.size() + m_scatter.byLabel[1].rows.size() > 1000;
    for (const int label : {0, 1}) {
        const ScatterClass& points = m_scatter.byLabel.at(label);
        const ClassGraphs& graphs = m_graphs.at(label);
        graphs.points->setScatterStyle(crowded ? markerOf(label, 4, 70) : markerOf(label, 6, 130));
        graphs.points->setData(toQt(points.x), toQt(points.y));
        graphs.alongX->setData(toQt(points.alongX.at), toQt(points.alongX.height), true);
        graphs.alongY->setData(toQt(points.alongY.at), toQt(points.alongY.height), true);
    }
    const auto [xLabel, yLabel] = axisLabels(m_scatter.axes);
    m_main->axis(QCPAxis::atBottom)->setLabel(xLabel);
    m_main->axis(QCPAxis::atLeft)->setLabel(yLabel);
    showEverything();
}

void ScatterPlot::showEverything() {
    for (const QCPAxis::AxisType side : {QCPAxis::atBottom, QCPAxis::atLeft}) {
        m_main->axis(side)->rescale();
        m_main->axis(side)->scaleRange(1.08);
    }
    for (QCPAxis* height : {m_top->axis(QCPAxis::atLeft), m_side->axis(QCPAxis::atBottom)}) {
        height->rescale();
        height->setRange(0, height->range().upper * 1.05);
    }
    redraw();
}

int ScatterPlot::pointCount(int label) const {
    return m_graphs.at(label).points->dataCount();
}

QPointF ScatterPlot::pointPosition(int label, std::size_t index) const {
    const ScatterClass& points = m_scatter.byLabel.at(label);
    return m_graphs.at(label).points->coordsToPixels(points.x[index], points.y[index]);
}

QString ScatterPlot::hoverText(QPoint position) const {
    double nearest = 8;
    std::optional<std::int64_t> row;
    for (const int label : {0, 1}) {
        const Rows& rows = m_scatter.byLabel.at(label).rows;
        for (std::size_t i = 0; i < rows.size(); ++i) {
            const double distance = QLineF(position, pointPosition(label, i)).length();
            if (distance < nearest) {
                nearest = distance;
                row = rows[i];
            }
        }
    }
    if (!row || !m_main->rect().contains(position)) {
        return {};
    }
    const Example& example = m_probes->data.examples[*row];
    constexpr int longest = 600;
    const QString text = qt(example.text);
    return tr("Labelled %1, in the %2 split\n%3")
        .arg(legendOf(m_probes, example.label), qt(nameOf(m_probes->split[*row])),
             text.size() > longest ? text.left(longest) + "…" : text);
}

void ScatterPlot::paintNotes(QPainter& painter) const {
    const QRect area = m_main->rect();
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_scatter.boundary) {
        const double x = m_main->axis(QCPAxis::atBottom)->coordToPixel(*m_scatter.boundary);
        if (x >= area.left() && x <= area.right()) {
            painter.setPen(QPen(colours::withAlpha(ink(), 150), 1, Qt::DashLine));
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom()));
        }
    }

    // The legend takes the corner that the two densities leave free.
    painter.setFont(font());
    const double line = fontMetrics().height();
    QPointF place(m_side->left() + 8, m_top->center().y() - line / 2);
    for (const int label : {1, 0}) {
        painter.setPen(Qt::NoPen);
        painter.setBrush(colourOf(label));
        if (label == 1) {
            painter.drawEllipse(place, 4, 4);
        } else {
            painter.drawPolygon(QPolygonF({{-4.5, 4}, {4.5, 4}, {0, -4.5}}).translated(place));
        }
        painter.setPen(ink());
        painter.drawText(QRectF(place.x() + 9, place.y() - line / 2, m_side->width(), line),
                         Qt::AlignVCenter,
                         fontMetrics().elidedText(legendOf(m_probes, label), Qt::ElideRight,
                                                  m_side->width() - markerWidth));
        place.ry() += line;
    }
}

} // namespace headway
