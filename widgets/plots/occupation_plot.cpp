#include "widgets/plots/occupation_plot.h"

#include "widgets/plots/colours.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

/// The axis has room for so many names.
constexpr std::size_t allNames = 36;
constexpr std::size_t namedAtEachEnd = 8;

/// One that spans every possible gap says nothing, and would hide the points.
bool hasInterval(const Estimate& gap) {
    return gap.high - gap.low < 2;
}

} // namespace

OccupationPlot::OccupationPlot() : m_rect(new QCPAxisRect(&canvas())) {
    setObjectName("Occupations");
    setAccessibleName(tr("Each occupation's gap between the genders"));
    body().addElement(0, 0, m_rect);
    m_rect->setMinimumMargins({8, 12, 22, 8});
    connect(&canvas(), &QCustomPlot::beforeReplot, this, [this] { arrange(); });
    addPainter([this](QPainter& painter) { paint(painter); });
}

void OccupationPlot::setOccupations(std::vector<OccupationFinding> occupations,
                                    const QString& measure) {
    m_occupations = std::move(occupations);
    std::ranges::stable_sort(m_occupations, std::greater(),
                             [](const OccupationFinding& row) { return row.gap.value; });
    m_measure = measure;
    arrange();
    redraw();
}

void OccupationPlot::arrange() {
    const int line = fontMetrics().height();
    const int places = static_cast<int>(std::min(m_occupations.size(), allNames));
    const QSize room = canvas().viewport().size();
    m_runsDown = room.width() - 7 * line < std::max(places * (line + 2), 20 * line) &&
                 room.height() - 5 * line >= places * line;
    m_keys.assign(m_occupations.size(), 0);
    auto names = QSharedPointer<QCPAxisTickerText>::create();
    double end = 0;
    double reach = 1e-6;
    for (std::size_t rank = 0; rank < m_occupations.size(); ++rank) {
        const OccupationFinding& row = m_occupations[rank];
        const double width = isNamed(rank)
                                 ? 1
                                 : static_cast<double>(allNames - 2 * namedAtEachEnd) /
                                       static_cast<double>(m_keys.size() - 2 * namedAtEachEnd);
        m_keys[rank] = end + width / 2;
        end += width;
        reach = std::max(reach, std::abs(row.gap.value));
        if (hasInterval(row.gap)) {
            reach = std::max({reach, -row.gap.low, row.gap.high});
        }
        if (isNamed(rank)) {
            names->addTick(m_keys[rank],
                           fontMetrics().elidedText(qt(row.occupation).simplified(), Qt::ElideRight,
                                                    7 * fontMetrics().height()));
        }
    }
    namesAxis().setTicker(names);
    // Or it would set a name such as "3e5" as a power of ten.
    namesAxis().setNumberFormat("g");
    namesAxis().setRange(-0.3, end + 0.3);
    namesAxis().setLabel({});
    gapsAxis().setTicker(QSharedPointer<QCPAxisTicker>::create());
    gapsAxis().setRange(-1.1 * reach, 1.1 * reach);
    gapsAxis().setLabel(tr("%1,\nmale less female").arg(m_measure));
    m_rect->axis(QCPAxis::atBottom)->setTickLabelRotation(m_runsDown ? 0 : -60);
    m_rect->axis(QCPAxis::atLeft)->setRangeReversed(m_runsDown);
}

QCPAxis& OccupationPlot::namesAxis() const {
    return *m_rect->axis(m_runsDown ? QCPAxis::atLeft : QCPAxis::atBottom);
}

QCPAxis& OccupationPlot::gapsAxis() const {
    return *m_rect->axis(m_runsDown ? QCPAxis::atBottom : QCPAxis::atLeft);
}

bool OccupationPlot::isNamed(std::size_t rank) const {
    const std::size_t count = m_occupations.size();
    return count <= allNames || rank < namedAtEachEnd || rank >= count - namedAtEachEnd;
}

QPointF OccupationPlot::placeOf(std::size_t rank) const {
    return placeOf(rank, m_occupations.at(rank).gap.value);
}

QPointF OccupationPlot::placeOf(std::size_t rank, double gap) const {
    const QPointF place(namesAxis().coordToPixel(m_keys.at(rank)), gapsAxis().coordToPixel(gap));
    return m_runsDown ? place.transposed() : place;
}

QString OccupationPlot::hoverText(QPoint position) const {
    if (m_keys.empty() ||
        (m_runsDown ? position.y() > m_rect->bottom() : position.x() < m_rect->left())) {
        return {};
    }
    const double key = namesAxis().pixelToCoord(m_runsDown ? position.y() : position.x());
    const auto nearest =
        std::ranges::min_element(m_keys, {}, [key](double at) { return std::abs(at - key); });
    const OccupationFinding& row = m_occupations[nearest - m_keys.begin()];
    return tr("%1: %2\nMale %3 (n = %4), female %5 (n = %6)")
        .arg(qt(row.occupation), qt(formatChange({}, row.gap)), QString::number(row.male, 'f', 3),
             QString::number(row.maleCount), QString::number(row.female, 'f', 3),
             QString::number(row.femaleCount));
}

void OccupationPlot::paint(QPainter& painter) const {
    const double zero = gapsAxis().coordToPixel(0);
    painter.setPen(QPen(colours::withAlpha(ink(), 150), 1, Qt::DashLine));
    painter.drawLine(m_runsDown ? QLineF(zero, m_rect->top(), zero, m_rect->bottom())
                                : QLineF(m_rect->left(), zero, m_rect->right(), zero));
    painter.setRenderHint(QPainter::Antialiasing);
    for (std::size_t rank = 0; rank < m_occupations.size(); ++rank) {
        const Estimate& gap = m_occupations[rank].gap;
        QColor colour = colours::withAlpha(ink(), 130);
        if (gap.excludesZero()) {
            colour = gap.value > 0 ? colours::trueClass : colours::falseClass;
        }
        const double radius = isNamed(rank) ? 3 : 1;
        painter.setPen(QPen(colour, radius / 2));
        painter.setBrush(colour);
        if (hasInterval(gap)) {
            painter.drawLine(placeOf(rank, gap.low), placeOf(rank, gap.high));
        }
        painter.drawEllipse(placeOf(rank), radius, radius);
    }
}

} // namespace headway
