#include "widgets/plots/directions_plot.h"

#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {

DirectionsPlot::DirectionsPlot() {
    setObjectName("Removed directions");
    setAccessibleName(tr("Removed directions"));
    auto* rect = new QCPAxisRect(&canvas());
    body().addElement(0, 0, rect);
    rect->setMinimumMargins({8, 8, 16, 2});
    auto wholeNumbers = QSharedPointer<QCPAxisTickerFixed>::create();
    wholeNumbers->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    rect->axis(QCPAxis::atBottom)->setTicker(wholeNumbers);
    for (QCPGraph** graph : {&m_low, &m_high, &m_chance, &m_values, &m_removed}) {
        *graph = canvas().addGraph(rect->axis(QCPAxis::atBottom), rect->axis(QCPAxis::atLeft));
        (*graph)->setPen(Qt::NoPen);
    }
    const QColor colour = colours::series(0);
    m_high->setBrush(colours::withAlpha(colour, 50));
    m_high->setChannelFillGraph(m_low);
    m_chance->setPen(QPen(Qt::gray, 1, Qt::DashLine));
    m_values->setPen(QPen(colour, 1.5));
    m_values->setScatterStyle({QCPScatterStyle::ssDisc, 4});
    m_removed->setScatterStyle({QCPScatterStyle::ssCircle, colours::steered, 12});
}

void DirectionsPlot::setFindings(const ProjectionFindings& findings) {
    m_table = findings.table();
    for (QCPGraph* graph : {m_low, m_high, m_chance, m_values, m_removed}) {
        graph->data()->clear();
    }
    for (int i = 0; i < std::ssize(findings.variance); ++i) {
        m_values->addData(i + 1, 100 * findings.variance[i]);
        if (i < findings.removed) {
            m_removed->addData(i + 1, 100 * findings.variance[i]);
        }
    }
    double lowest = 0.5;
    for (int i = 0; i < std::ssize(findings.accuracy); ++i) {
        const Score& score = findings.accuracy[i];
        m_values->addData(i, 100 * score.accuracy);
        m_low->addData(i, 100 * score.low);
        m_high->addData(i, 100 * score.high);
        m_chance->addData(i, 50);
        lowest = std::min(lowest, score.low);
    }
    QCPAxis& across = *m_values->keyAxis();
    QCPAxis& up = *m_values->valueAxis();
    across.setLabel(qt(m_table.columns.front()));
    if (findings.accuracy.empty()) {
        across.setRange(0.5, m_values->dataCount() + 0.5);
        up.setRange(0, 110 * findings.variance.at(0));
        up.setLabel(tr("Variance, % (ringed: removed)"));
    } else {
        across.setRange(-0.02 * findings.removed, 1.02 * findings.removed);
        up.setRange(100 * lowest - 3, 102);
        up.setLabel(tr("Held-out accuracy, % (dashed: chance)"));
    }
    redraw();
}

std::vector<double> DirectionsPlot::plotted() const {
    std::vector<double> values(m_values->dataCount());
    std::transform(m_values->data()->constBegin(), m_values->data()->constEnd(), values.begin(),
                   [](const QCPGraphData& point) { return point.value; });
    return values;
}

QString DirectionsPlot::hoverText(QPoint position) const {
    const double key = std::round(m_values->keyAxis()->pixelToCoord(position.x()));
    for (const std::vector<TableCell>& row : m_table.rows) {
        if (row[0].number == key) {
            return QString("%1 %2 · %3")
                .arg(qt(m_table.columns[0]), qt(row[0].text), qt(row[1].text));
        }
    }
    return {};
}

} // namespace headway
