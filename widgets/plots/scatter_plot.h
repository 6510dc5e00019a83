#pragma once

#include "core/probe/example_traits.h"
#include "core/probe/scatter.h"
#include "sessions/results.h"
#include "widgets/plots/plot.h"

#include <array>
#include <optional>

class QCPAxisRect;
class QCPGraph;
class QCPPainter;

namespace headway {

/// One head's held-out examples, with each class's density along both axes.
class ScatterPlot : public Plot {
    Q_OBJECT
public:
    ScatterPlot();

    void setContent(ProbeRunPtr probes, Scatter scatter);
    const Scatter& scatter() const { return m_scatter; }
    /// Colours the points by kind, and leaves the label to their shape. With no kinds, the label
    /// gives both.
    void setKinds(ExampleKinds kinds);
    const ExampleKinds& kinds() const { return m_kinds; }

    /// How many points of the class are plotted.
    int pointCount(int label) const;
    QPointF pointPosition(int label, std::size_t index) const;
    /// The example whose point is nearest, if one is near.
    std::optional<std::int64_t> rowAt(QPoint position) const;
    QString hoverText(QPoint position) const override;

private:
    struct ClassGraphs {
        QCPGraph* alongX;
        QCPGraph* alongY;
    };

    void arrange();
    ClassGraphs addClass(int label);
    void showEverything();
    void paintPoints(QCPPainter& painter) const;
    void paintNotes(QPainter& painter) const;
    void paintKinds(QPainter& painter) const;
    std::size_t kindOf(std::int64_t row) const;
    QColor pointColour(int label, std::size_t kind) const;

    QCPAxisRect* m_main;
    QCPAxisRect* m_top;
    QCPAxisRect* m_side;
    std::array<ClassGraphs, 2> m_graphs{};
    ProbeRunPtr m_probes;
    Scatter m_scatter;
    ExampleKinds m_kinds;
};

} // namespace headway
