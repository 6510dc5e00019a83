#include "widgets/plots/loss_plot.h"

#include "widgets/plots/colours.h"

#include <qcustomplot.h>

#include <bit>

namespace headway {
namespace {

constexpr std::array curveNames{"Total",     "Contrastive", "Alignment",
                                "Masked LM", "Loss",        "Selecting score"};
/// It falls by orders of magnitude, so its axis is logarithmic.
constexpr std::size_t alignmentCurve = 2;
constexpr std::size_t selectCurve = 5;

std::optional<double> valueOf(const StepLosses& step, std::size_t curve) {
    return std::array{std::optional(step.total), step.contrastive, step.alignment, step.mlm,
                      std::optional(step.total), step.selectScore}
        .at(curve);
}

} // namespace

LossPlot::LossPlot(Kind kind)
    : m_firstCurve(kind == Kind::Mabel ? 0 : curves), m_graphs(kind == Kind::Mabel ? curves : 2) {
    setObjectName("Losses");
    setAccessibleName(tr("Losses"));
    auto wholeSteps = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeSteps->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    const std::array columns{new QCPMarginGroup(&canvas()), new QCPMarginGroup(&canvas())};
    for (std::size_t curve = 0; curve < m_graphs.size(); ++curve) {
        auto* rect = new QCPAxisRect(&canvas());
        body().addElement(static_cast<int>(curve / 2), static_cast<int>(curve % 2), rect);
        rect->setMarginGroup(QCP::msLeft, columns.at(curve % 2));
        rect->setMinimumMargins({8, 8, 16, 2});
        QCPAxis* across = rect->axis(QCPAxis::atBottom);
        across->setTicker(wholeSteps);
        across->setLabel(tr("Step"));
        across->setLabelPadding(0);
        rect->axis(QCPAxis::atLeft)->ticker()->setTickCount(3);
        m_graphs.at(curve) = canvas().addGraph(across, rect->axis(QCPAxis::atLeft));
        m_graphs.at(curve)->setPen(QPen(colours::series(curve), 1));
    }
    if (kind == Kind::Mabel) {
        QCPAxis* falling = m_graphs.at(alignmentCurve)->valueAxis();
        falling->setScaleType(QCPAxis::stLogarithmic);
        falling->setTicker(QSharedPointer<QCPAxisTickerLog>::create());
    }
}

void LossPlot::setSteps(const std::vector<StepLosses>& steps, std::int64_t totalSteps) {
    // The axis doubles as it fills, so that the start of a long run can be read.
    const std::int64_t end =
        std::min(totalSteps, static_cast<std::int64_t>(std::bit_ceil(steps.size() + 16)));
    for (std::size_t curve = 0; curve < m_graphs.size(); ++curve) {
        QCPGraph& graph = *m_graphs.at(curve);
        const std::size_t shown = m_firstCurve + curve;
        graph.data()->clear();
        double highest = 0;
        double lowest = 1;
        double least = 0;
        for (const StepLosses& step : steps) {
            if (const std::optional<double> value = valueOf(step, shown)) {
                graph.addData(static_cast<double>(step.step), *value);
                highest = std::max(highest, *value);
                least = std::min(least, *value);
                lowest = *value > 0 ? std::min(lowest, *value) : lowest;
            }
        }
        const bool isOff = graph.dataCount() == 0 && !steps.empty() &&
                           (shown != selectCurve || std::ssize(steps) == totalSteps);
        graph.setScatterStyle(end <= 40 || shown == selectCurve
                                  ? QCPScatterStyle(QCPScatterStyle::ssDisc, 4)
                                  : QCPScatterStyle());
        graph.keyAxis()->setRange(0, static_cast<double>(std::max<std::int64_t>(end, 1)));
        graph.valueAxis()->setRange(shown == alignmentCurve ? std::max(lowest, 1e-12) / 10
                                                            : 1.08 * least,
                                    highest > 0 ? 1.08 * highest : 1);
        graph.valueAxis()->setTickLabels(graph.dataCount() > 0);
        graph.valueAxis()->setLabel(QString(curveNames.at(shown)) + (isOff ? tr(" (off)") : ""));
    }
    redraw();
}

std::vector<double> LossPlot::plotted(std::size_t curve) const {
    std::vector<double> values;
    for (const QCPGraphData& point : *m_graphs.at(curve)->data()) {
        values.push_back(point.value);
    }
    return values;
}

QString LossPlot::hoverText(QPoint position) const {
    for (std::size_t curve = 0; curve < m_graphs.size(); ++curve) {
        const QCPGraph& graph = *m_graphs.at(curve);
        const double step = std::round(graph.keyAxis()->pixelToCoord(position.x()));
        const auto point = graph.data()->findBegin(step, false);
        if (graph.keyAxis()->axisRect()->rect().contains(position) &&
            point != graph.data()->constEnd() && point->key == step) {
            return tr("Step %1 · %2 %3")
                .arg(step)
                .arg(curveNames.at(m_firstCurve + curve))
                .arg(point->value, 0, 'g', 4);
        }
    }
    return {};
}

} // namespace headway
