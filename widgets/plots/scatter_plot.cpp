#include "widgets/plots/scatter_plot.h"

#include "core/base/names.h"
#include "sessions/probe_reading.h"
#include "widgets/plots/colours.h"
#include "widgets/plots/point_cloud.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr int densityHeight = 46;
constexpr int densityWidth = 64;
constexpr int widestLegend = 120;
/// Of the legend's marker and the gaps around it.
constexpr int markerWidth = 14;
/// With more points than this in view, the screen shows a cloud and a figure has small markers.
constexpr std::size_t crowd = 1000;
/// With more than this, a figure has the cloud too, as a bitmap.
constexpr std::size_t mostVectors = 10'000;
constexpr double cloudScaleInFigures = 3;

QString legendOf(const ProbeRunPtr& run, int label) {
    return qt(className(run ? run->request : ProbeRequest(), label)).simplified();
}

QColor colourOf(int label) {
    return label == 1 ? colours::trueClass : colours::falseClass;
}

/// The classes differ in shape too, for print in grey.
QCPScatterStyle markerOf(int label, const QColor& colour, double size, int alpha) {
    return {label == 1 ? QCPScatterStyle::ssCircle : QCPScatterStyle::ssTriangle,
            QPen(colours::withAlpha(colour, std::min(255, alpha + 70)), 0.6),
            colours::withAlpha(colour, alpha), size};
}

QCPScatterStyle smallMarkerOf(int label, const QColor& colour) {
    return markerOf(label, colour, 4, 70);
}

void drawMarkers(QCPPainter& painter, const QCPScatterStyle& style,
                 const std::vector<QPointF>& points) {
    painter.setAntialiasing(true);
    style.applyTo(&painter, {});
    for (const QPointF point : points) {
        style.drawShape(&painter, point);
    }
}

QImage markerImage(int label, const QColor& colour, double scale) {
    const int side = qCeil(5 * scale);
    QImage image(side, side, QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QCPPainter painter(&image);
    painter.setMode(QCPPainter::pmVectorized);
    painter.scale(scale, scale);
    drawMarkers(painter, smallMarkerOf(label, colour), {QPointF(side, side) / (2 * scale)});
    return image;
}

/// From a class's points to their pixels, far quicker than the axes do it.
class PixelMap {
public:
    explicit PixelMap(const QCPAxisRect& rect)
        : m_origin(rect.axis(QCPAxis::atBottom)->coordToPixel(0),
                   rect.axis(QCPAxis::atLeft)->coordToPixel(0)),
          m_across(rect.width() / rect.axis(QCPAxis::atBottom)->range().size()),
          m_up(rect.height() / rect.axis(QCPAxis::atLeft)->range().size()) {}

    QPointF operator()(const ScatterClass& points, std::size_t index) const {
        return m_origin + QPointF(m_across * points.x[index], -m_up * points.y[index]);
    }

private:
    QPointF m_origin;
    double m_across;
    double m_up;
};

/// Shows all of the values, with a margin.
void span(QCPAxis& axis, const std::vector<double>& some, const std::vector<double>& more) {
    double lowest = std::numeric_limits<double>::infinity();
    double highest = -lowest;
    for (const std::vector<double>* values : {&some, &more}) {
        for (const double value : *values) {
            lowest = std::min(lowest, value);
            highest = std::max(highest, value);
        }
    }
    if (lowest <= highest) {
        const double margin = lowest < highest ? 0.04 * (highest - lowest) : 1;
        axis.setRange(lowest - margin, highest + margin);
    }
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
    addPainter([this](QPainter& painter) {
        paintPoints(static_cast<QCPPainter&>(painter));
        paintNotes(painter);
        paintKinds(painter);
    });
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
        canvas().addGraph(m_top->axis(QCPAxis::atBottom), m_top->axis(QCPAxis::atLeft)),
        canvas().addGraph(m_side->axis(QCPAxis::atLeft), m_side->axis(QCPAxis::atBottom))};
    for (QCPGraph* density : {graphs.alongX, graphs.alongY}) {
        density->setPen(QPen(colourOf(label), 1.4));
        density->setBrush(colours::withAlpha(colourOf(label), 55));
    }
    return graphs;
}

void ScatterPlot::setContent(ProbeRunPtr probes, Scatter scatter) {
    m_probes = std::move(probes);
    m_scatter = std::move(scatter);
    for (const int label : {0, 1}) {
        const ScatterClass& points = m_scatter.byLabel.at(label);
        const ClassGraphs& graphs = m_graphs.at(label);
        graphs.alongX->setData(toQt(points.alongX.at), toQt(points.alongX.height), true);
        graphs.alongY->setData(toQt(points.alongY.at), toQt(points.alongY.height), true);
    }
    const auto [xLabel, yLabel] = axisLabels(m_scatter.axes);
    m_main->axis(QCPAxis::atBottom)->setLabel(xLabel);
    m_main->axis(QCPAxis::atLeft)->setLabel(yLabel);
    showEverything();
}

void ScatterPlot::setKinds(ExampleKinds kinds) {
    m_kinds = std::move(kinds);
    redraw();
}

std::size_t ScatterPlot::kindOf(std::int64_t row) const {
    return row < std::ssize(m_kinds.ofRow) ? m_kinds.ofRow[row] : 0;
}

QColor ScatterPlot::pointColour(int label, std::size_t kind) const {
    const std::size_t count = m_kinds.names.size();
    if (count == 0) {
        return colourOf(label);
    }
    if (m_kinds.ordered) {
        // The ends of the scale would be lost on a dark ground and on a light one.
        return colours::sequential(0.3 + 0.28 * static_cast<double>(kind));
    }
    // The first two of the series are the labels', which the densities keep.
    return m_kinds.hasRest && kind + 1 == count ? QColor(Qt::gray) : colours::series(2 + kind);
}

void ScatterPlot::showEverything() {
    const auto& [negative, positive] = m_scatter.byLabel;
    span(*m_main->axis(QCPAxis::atBottom), negative.x, positive.x);
    span(*m_main->axis(QCPAxis::atLeft), negative.y, positive.y);
    for (QCPAxis* height : {m_top->axis(QCPAxis::atLeft), m_side->axis(QCPAxis::atBottom)}) {
        height->rescale();
        height->setRange(0, height->range().upper * 1.05);
    }
    redraw();
}

int ScatterPlot::pointCount(int label) const {
    return static_cast<int>(m_scatter.byLabel.at(label).x.size());
}

QPointF ScatterPlot::pointPosition(int label, std::size_t index) const {
    return PixelMap(*m_main)(m_scatter.byLabel.at(label), index);
}

std::optional<std::int64_t> ScatterPlot::rowAt(QPoint position) const {
    const PixelMap pixelOf(*m_main);
    double nearest = 8 * 8;
    std::optional<std::int64_t> row;
    for (const ScatterClass& points : m_scatter.byLabel) {
        for (std::size_t i = 0; i < points.rows.size(); ++i) {
            const QPointF gap = pixelOf(points, i) - position;
            if (const double squared = QPointF::dotProduct(gap, gap); squared < nearest) {
                nearest = squared;
                row = points.rows[i];
            }
        }
    }
    return m_main->rect().contains(position) ? row : std::nullopt;
}

QString ScatterPlot::hoverText(QPoint position) const {
    const std::optional<std::int64_t> row = rowAt(position);
    if (!row) {
        return {};
    }
    const Example& example = m_probes->data.examples[*row];
    constexpr int longest = 600;
    const QString text = qt(example.text);
    return tr("Labelled %1, in the %2 split%3\n%4")
        .arg(legendOf(m_probes, example.label), qt(nameOf(m_probes->split[*row])),
             m_kinds.names.empty() ? QString() : " · " + qt(m_kinds.names[kindOf(*row)]),
             text.size() > longest ? text.left(longest) + "…" : text);
}

void ScatterPlot::paintPoints(QCPPainter& painter) const {
    const QRectF area = m_main->rect();
    const QRectF reach = area.adjusted(-4, -4, 4, 4);
    const PixelMap pixelOf(*m_main);
    // Each kind's two labels, with the last kind first, so that the rest lies underneath.
    const std::size_t kinds = std::max<std::size_t>(1, m_kinds.names.size());
    std::vector<CloudClass> classes(2 * kinds);
    std::size_t count = 0;
    for (const int label : {0, 1}) {
        const ScatterClass& points = m_scatter.byLabel.at(label);
        for (std::size_t i = 0; i < points.x.size(); ++i) {
            // Spelled out, so that a value that is not a number is left out.
            if (const QPointF at = pixelOf(points, i);
                at.x() > reach.left() && at.x() < reach.right() && at.y() > reach.top() &&
                at.y() < reach.bottom()) {
                classes[2 * (kinds - 1 - kindOf(points.rows[i])) + label].points.push_back(at);
                ++count;
            }
        }
    }

    const bool inFigure = painter.modes().testFlag(QCPPainter::pmVectorized);
    const bool asCloud = count > (inFigure ? mostVectors : crowd);
    const double scale = inFigure ? cloudScaleInFigures : canvas().bufferDevicePixelRatio();
    painter.save();
    painter.setClipRect(area);
    for (std::size_t index = 0; index < classes.size(); ++index) {
        CloudClass& own = classes[index];
        const auto label = static_cast<int>(index % 2);
        own.colour = pointColour(label, kinds - 1 - index / 2);
        if (!asCloud) {
            drawMarkers(painter,
                        count > crowd ? smallMarkerOf(label, own.colour)
                                      : markerOf(label, own.colour, 6, 130),
                        own.points);
            continue;
        }
        for (QPointF& point : own.points) {
            point = (point - area.topLeft()) * scale;
        }
        own.marker = markerImage(label, own.colour, scale);
    }
    if (asCloud) {
        painter.drawImage(area, cloudImage(classes, (area.size() * scale).toSize()));
    }
    painter.restore();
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

void ScatterPlot::paintKinds(QPainter& painter) const {
    const double line = fontMetrics().height();
    QPointF place = m_main->rect().topLeft() + QPointF(6, 2);
    for (std::size_t kind = 0; kind < m_kinds.names.size(); ++kind) {
        const QString name = fontMetrics().elidedText(qt(m_kinds.names[kind]).simplified(),
                                                      Qt::ElideRight, m_main->width() / 2);
        const QRectF row(place,
                         QSizeF(markerWidth + fontMetrics().horizontalAdvance(name) + 4, line));
        painter.fillRect(row, colours::withAlpha(palette().color(QPalette::Base), 190));
        painter.fillRect(QRectF(row.left() + 1, row.center().y() - 4, 8, 8), pointColour(0, kind));
        painter.setPen(ink());
        painter.drawText(row.adjusted(markerWidth, 0, 0, 0), Qt::AlignVCenter, name);
        place.ry() += line;
    }
}

} // namespace headway
