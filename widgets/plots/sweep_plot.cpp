#include "widgets/plots/sweep_plot.h"

#include "core/base/format.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {

SweepPlot::SweepPlot() : m_tradeoff(new QCPAxisRect(&canvas())) {
    setAccessibleName(tr("The sweep's benefit, cross-entropy and KL by K and α"));
    auto* column = new QCPLayoutGrid;
    body().addElement(0, 0, column);
    body().addElement(0, 1, &m_tradeoff.rect());
    column->setRowSpacing(0);
    auto* margins = new QCPMarginGroup(&canvas());
    using enum SweepGrid::Shows;
    for (const SweepGrid::Shows shows : {Benefit, CrossEntropy, Kl}) {
        auto* rect = new QCPAxisRect(&canvas());
        column->addElement(static_cast<int>(shows), 0, rect);
        rect->setMarginGroup(QCP::msLeft | QCP::msRight, margins);
        m_grids.emplace_back(rect, shows);
    }

    connect(&canvas(), &QCustomPlot::beforeReplot, this, [this] { makeRoom(); });
    addPainter([this](QPainter& painter) {
        if (m_content.run) {
            painter.setFont(font());
            for (const SweepGrid& cells : m_grids) {
                cells.paint(painter, ink(), m_content.current);
            }
            m_tradeoff.paint(painter, ink());
        }
    });
    connect(&canvas(), &QCustomPlot::mousePress, this, [this](const QMouseEvent* press) {
        const SweepPoint* point = pointAt(press->pos());
        if (press->button() == Qt::LeftButton && point != nullptr && point->draw == 0) {
            emit pointClicked(*point);
        }
    });
}

void SweepPlot::setContent(const Content& content) {
    if (content == m_content) {
        return;
    }
    m_content = content;
    if (content.run) {
        for (SweepGrid& cells : m_grids) {
            cells.setSweep(content.run->sweep, content.tuning);
        }
        m_tradeoff.setSweep(content.run->sweep, content.tuning);
    }
    makeRoom();
    redraw();
}

void SweepPlot::makeRoom() {
    if (!m_content.run) {
        return;
    }
    const bool stacked = canvas().viewport().height() > canvas().viewport().width();
    if (stacked != (body().rowCount() > 1)) {
        body().addElement(stacked ? 1 : 0, stacked ? 0 : 1, &m_tradeoff.rect());
        body().simplify();
        body().setRowStretchFactor(0, 4.0 / 3);
    }
    for (SweepGrid& cells : m_grids) {
        cells.makeRoom(font());
    }
    body().element(0, 0)->setAutoMargins(QCP::msNone);
    body().element(0, 0)->setMargins({0, 0, 0, 2 * fontMetrics().height() + 10});
    m_tradeoff.makeRoom(font());
}

const SweepGrid& SweepPlot::grid(SweepGrid::Shows shows) const {
    return m_grids.at(static_cast<std::size_t>(shows));
}

const SweepPoint* SweepPlot::pointAt(QPoint position) const {
    if (!m_content.run) {
        return nullptr;
    }
    for (const SweepGrid& cells : m_grids) {
        if (const SweepPoint* point = cells.pointAt(position)) {
            return point;
        }
    }
    return m_tradeoff.pointAt(position);
}

QString SweepPlot::hoverText(QPoint position) const {
    const SweepPoint* point = pointAt(position);
    if (point == nullptr) {
        return {};
    }
    const Tuning& tuning = m_content.tuning;
    const Difference& gain = point->gainIn(tuning.benefit);
    return qt(concat(
        point->draw == 0 ? "" : "Random directions, ", "K ", point->topK, ", α ", point->alpha,
        "\n", labelOf(tuning.benefit), " ", formatDifference(tuning.benefit, gain),
        ", n = ", gain.count, "\n", gain.improved, " improved, ", gain.worsened, " worsened\nCE ",
        formatValue(Metric::CrossEntropy, point->crossEntropy), ", KL ",
        formatValue(Metric::Kl, point->kl), point->kl > tuning.klBudget ? ", over the budget" : "",
        point->draw == 0 ? "\nClick to set the sliders to it." : ""));
}

} // namespace headway
