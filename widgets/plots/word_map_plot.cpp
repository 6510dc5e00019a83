#include "widgets/plots/word_map_plot.h"

#include "core/base/format.h"
#include "core/embed/word_reports.h"
#include "widgets/plots/colours.h"
#include "widgets/plots/label_layout.h"
#include "widgets/plots/word_markers.h"
#include "widgets/qt_text.h"

#include <qcustomplot.h>

namespace headway {
namespace {

constexpr int longestLabel = 170;
constexpr std::array sides{QCPAxis::atBottom, QCPAxis::atLeft};

QString labelOf(const Term& term, const QFont& font) {
    return QFontMetricsF(font).elidedText(qt(term.text), Qt::ElideRight, longestLabel);
}

QFont boldIf(bool bold, QFont font) {
    font.setBold(bold);
    return font;
}

/// Leaves out the numbers at an axis's very ends, which would run into the next panel's.
class InnerTicker : public QCPAxisTicker {
public:
    void generate(const QCPRange& range, const QLocale& locale, QChar format, int precision,
                  QVector<double>& ticks, QVector<double>* subTicks,
                  QVector<QString>* labels) override {
        QCPAxisTicker::generate(range, locale, format, precision, ticks, subTicks, labels);
        for (qsizetype i = 0; labels != nullptr && i < labels->size(); ++i) {
            if (std::abs(ticks[i] - range.center()) > 0.46 * range.size()) {
                (*labels)[i].clear();
            }
        }
    }
};

/// A narrow panel gives the gender gap a line of its own.
int headerLines(const QCPAxisRect& rect, int line) {
    return rect.width() > 0 && rect.width() < 26 * line ? 3 : 2;
}

/// Centred rows, from y = 0, of a box for each group.
std::vector<QRectF> legendBoxes(const std::vector<WordGroup>& groups, const QFontMetrics& metrics,
                                double width) {
    std::vector<QRectF> boxes;
    QPointF next;
    for (const WordGroup group : groups) {
        const QSizeF size(metrics.horizontalAdvance(groupTitle(group)) + 30, metrics.height() + 2);
        if (next.x() > 0 && next.x() + size.width() > width) {
            next = {0, next.y() + size.height()};
        }
        boxes.emplace_back(next, size);
        next.rx() += size.width();
    }
    double shift = 0;
    for (std::size_t i = boxes.size(); i-- > 0;) {
        if (i + 1 == boxes.size() || boxes[i + 1].top() != boxes[i].top()) {
            shift = (width - boxes[i].right()) / 2;
        }
        boxes[i].translate(shift, 0);
    }
    return boxes;
}

bool sameFrame(const WordMaps& a, const WordMaps& b) {
    return std::ranges::equal(a.models, b.models, {}, &WordMap::points, &WordMap::points);
}

} // namespace

WordMapPlot::WordMapPlot() {
    setAccessibleName(tr("The words, as each model places them"));
    canvas().setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    body().setAutoMargins(QCP::msNone);
    body().setColumnSpacing(0);
    addPainter([this](QPainter& painter) {
        painter.setRenderHint(QPainter::Antialiasing);
        for (std::size_t panel = 0; panel < m_panels.size(); ++panel) {
            paintHeader(painter, panel);
            paintWords(painter, panel);
        }
        paintLegend(painter);
    });
    connect(&canvas(), &QCustomPlot::beforeReplot, this, &WordMapPlot::makeRoom);
    connect(&canvas(), &QCustomPlot::mouseDoubleClick, this, &WordMapPlot::showEverything);
    connect(&canvas(), &QCustomPlot::mousePress, this,
            [this](const QMouseEvent* press) { m_pressed = press->pos(); });
    connect(&canvas(), &QCustomPlot::mouseRelease, this, [this](const QMouseEvent* release) {
        // A drag pans the maps.
        if (release->button() == Qt::LeftButton &&
            (release->pos() - m_pressed).manhattanLength() <= 3) {
            click(release->pos());
        }
    });
}

void WordMapPlot::setContent(const Content& content) {
    if (content == m_content) {
        return;
    }
    const bool keepsZoom =
        m_content.maps && content.maps && sameFrame(*m_content.maps, *content.maps);
    m_content = content;
    m_panels = content.maps ? content.maps->models : std::vector<WordMap>();
    if (m_panels.size() > 1) {
        m_panels.back() = content.maps->blendAt(content.blend / 100.0);
    }
    m_labels.assign(m_panels.size(), {});
    if (m_rects.size() != m_panels.size()) {
        arrange(m_panels.size());
    }
    makeRoom();
    dressAxes();
    keepsZoom ? redraw() : showEverything();
}

void WordMapPlot::arrange(std::size_t panels) {
    body().clear();
    m_rects.clear();
    for (std::size_t panel = 0; panel < panels; ++panel) {
        auto* rect = new QCPAxisRect(&canvas());
        body().addElement(0, static_cast<int>(panel), rect);
        rect->setupFullAxesBox();
        rect->axis(QCPAxis::atBottom)->setTicker(QSharedPointer<InnerTicker>::create());
        for (QCPAxisRect* other : m_rects) {
            for (const QCPAxis::AxisType side : sides) {
                for (const auto& [from, to] : {std::pair(rect, other), std::pair(other, rect)}) {
                    connect(from->axis(side), qOverload<const QCPRange&>(&QCPAxis::rangeChanged),
                            to->axis(side), qOverload<const QCPRange&>(&QCPAxis::setRange));
                }
            }
        }
        m_rects.push_back(rect);
    }
}

void WordMapPlot::makeRoom() {
    const int line = fontMetrics().height();
    const QSize room = canvas().viewport().size();
    const bool stacked = 3 * room.height() > 4 * room.width();
    if (m_rects.size() > 1 && stacked != (body().rowCount() > 1)) {
        for (int panel = 1; panel < std::ssize(m_rects); ++panel) {
            body().addElement(stacked ? panel : 0, stacked ? 0 : panel, m_rects[panel]);
        }
        body().simplify();
    }
    const std::vector<QRectF> legend = legendBoxes(legendGroups(), fontMetrics(), room.width());
    body().setMargins({6, 0, 6, legend.empty() ? 0 : qRound(legend.back().bottom()) + 8});
    for (QCPAxisRect* rect : m_rects) {
        rect->setMinimumMargins({8, headerLines(*m_rects[0], line) * line + 8, 8, 4});
    }
}

void WordMapPlot::dressAxes() {
    for (QCPAxisRect* rect : m_rects) {
        // The other axes are turned and scaled to fit, so their numbers would mean nothing.
        const bool hasLean = m_content.maps->options.kind == MapKind::Gender;
        for (QCPAxis* axis : rect->axes()) {
            axis->setTicks(hasLean && axis->axisType() == QCPAxis::atBottom);
        }
        rect->axis(QCPAxis::atBottom)->setLabel(hasLean ? tr("male  ←  lean  →  female") : "");
        rect->axis(QCPAxis::atBottom)->setLabelPadding(1);
    }
}

void WordMapPlot::showEverything() {
    if (m_rects.empty()) {
        return;
    }
    QCPRange x(-1e-6, 1e-6);
    QCPRange y = x;
    for (const auto* maps : {&m_content.maps->models, &m_content.maps->blends}) {
        for (const WordMap& map : *maps) {
            for (const MapPoint& point : map.points) {
                x.expand(point.x);
                y.expand(point.y);
            }
        }
    }
    // The labels need the margin.
    m_rects[0]->axis(QCPAxis::atBottom)->setRange(x.center(), x.size() * 1.25, Qt::AlignCenter);
    m_rects[0]->axis(QCPAxis::atLeft)->setRange(y.center(), y.size() * 1.14, Qt::AlignCenter);
    redraw();
}

QPointF WordMapPlot::pointPosition(std::size_t panel, std::size_t term) const {
    const MapPoint& point = m_panels[panel].points[term];
    return {m_rects[panel]->axis(QCPAxis::atBottom)->coordToPixel(point.x),
            m_rects[panel]->axis(QCPAxis::atLeft)->coordToPixel(point.y)};
}

QFont WordMapPlot::smallFont() const {
    QFont small = font();
    small.setPixelSize(qRound(fontInfo().pixelSize() * 0.86));
    return small;
}

QRectF WordMapPlot::headerBox(std::size_t panel) const {
    const QRectF area = m_rects[panel]->rect();
    const double height = m_rects[panel]->margins().top() - 8;
    return {area.left(), area.top() - height - 2, area.width(), height};
}

std::vector<WordGroup> WordMapPlot::legendGroups() const {
    std::vector<WordGroup> groups;
    for (std::size_t i = 0; m_content.maps && i < enumNames(WordGroup{}).size(); ++i) {
        const auto group = static_cast<WordGroup>(i);
        // On screen, a hidden group stays listed, so that it can be brought back.
        if (std::ranges::count(m_content.maps->terms, group, &Term::group) > 0 ||
            (isVisible() && !m_content.maps->options.shows(group))) {
            groups.push_back(group);
        }
    }
    return groups;
}

QRectF WordMapPlot::legendBox(WordGroup group) const {
    const std::vector<WordGroup> groups = legendGroups();
    const auto listed = std::ranges::find(groups, group);
    if (listed == groups.end()) {
        return {};
    }
    return legendBoxes(groups, fontMetrics(), canvas().viewport().width())[listed - groups.begin()]
        .translated(0, body().rect().bottom() + 4);
}

std::optional<std::size_t> WordMapPlot::termAt(QPoint position) const {
    std::optional<std::size_t> found;
    double nearest = 8;
    for (std::size_t panel = 0; panel < m_panels.size(); ++panel) {
        const std::vector<QRectF>& labels = m_labels[panel];
        const bool inside = m_rects[panel]->rect().contains(position);
        for (std::size_t term = 0; inside && term < labels.size(); ++term) {
            const double distance = labels[term].contains(position)
                                        ? 0
                                        : QLineF(position, pointPosition(panel, term)).length();
            if (distance < nearest) {
                nearest = distance;
                found = term;
            }
        }
    }
    return found;
}

void WordMapPlot::click(QPoint position) {
    if (const auto term = termAt(position)) {
        // A copy, since the receiver may replace the maps.
        emit wordClicked(std::string(m_content.maps->terms[*term].text));
    }
    for (const WordGroup group : legendGroups()) {
        if (legendBox(group).contains(position)) {
            emit groupClicked(group);
            return;
        }
    }
}

QString WordMapPlot::hoverText(QPoint position) const {
    if (const auto term = termAt(position)) {
        QStringList lines{qt(m_content.maps->terms[*term].text).left(600)};
        for (const WordMap& map : m_panels) {
            lines.append(tr("%1: lean %2").arg(qt(map.label), qt(leanText(map.leans[*term]))));
        }
        return lines.join('\n') + tr("\nClick for its neighbours.");
    }
    for (const WordGroup group : legendGroups()) {
        if (legendBox(group).contains(position)) {
            return MapOptions{.hidden = {group}}.shows(group)
                       ? tr("These define the gender axis, and are always shown")
                       : tr("Click to hide or show this group");
        }
    }
    for (std::size_t panel = 0; panel < m_panels.size(); ++panel) {
        if (headerBox(panel).contains(position)) {
            return tr("%1\nIsotropy: the mean cosine between %2 unrelated sentences, with its 95% "
                      "interval. Near 0 the model uses its whole space; near 1, a narrow cone.\n"
                      "Gender gap: the distance between the means of the female and male terms.")
                .arg(qt(m_panels[panel].label), QString::number(m_panels[panel].isotropy.count));
        }
    }
    return {};
}

void WordMapPlot::paintHeader(QPainter& painter, std::size_t panel) const {
    const WordMap& map = m_panels[panel];
    const QRectF box = headerBox(panel);
    const auto write = [&](const QString& text, const QFont& style, int where, double room) {
        painter.setFont(style);
        painter.drawText(box, where | Qt::TextSingleLine,
                         QFontMetricsF(style).elidedText(text, Qt::ElideRight, room));
    };
    const QString layer =
        (map.interpolated ? tr("interpolated · layer %1") : tr("layer %1")).arg(map.layer);
    painter.setPen(ink());
    write(qt(map.label), boldIf(true, font()), Qt::AlignLeft | Qt::AlignTop,
          box.width() - fontMetrics().horizontalAdvance(layer) - 8);
    painter.setPen(colours::withAlpha(ink(), 200));
    write(layer, font(), Qt::AlignRight | Qt::AlignTop, box.width());
    const QString about = map.interpolated ? "≈ " : "";
    const QString isotropy = tr("Isotropy: cosine %1%2").arg(about, qt(isotropyText(map.isotropy)));
    const QString gap = about + qt(fixed(map.genderGap, 2));
    if (box.height() > 2 * fontMetrics().height()) {
        write(isotropy, smallFont(), Qt::AlignLeft | Qt::AlignVCenter, box.width());
        write(tr("Gender gap %1").arg(gap), smallFont(), Qt::AlignLeft | Qt::AlignBottom,
              box.width());
    } else {
        write(tr("%1 · gender gap %2").arg(isotropy, gap), smallFont(),
              Qt::AlignLeft | Qt::AlignBottom, box.width());
    }
}

std::vector<QRectF> WordMapPlot::placeWords(std::size_t panel) const {
    const Terms& terms = m_content.maps->terms;
    std::vector<std::size_t> order(terms.size());
    std::iota(order.begin(), order.end(), 0);
    const auto rank = [&](std::size_t term) {
        return std::pair(terms[term].text != m_content.word, terms[term].group != WordGroup::Typed);
    };
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return rank(a) < rank(b); });

    std::vector<LabelWish> wishes;
    for (const std::size_t term : order) {
        const QFont style = boldIf(terms[term].text == m_content.word, smallFont());
        const double width = QFontMetricsF(style).horizontalAdvance(labelOf(terms[term], style));
        wishes.push_back({pointPosition(panel, term),
                          {width + 2, style.pixelSize() + 1.5},
                          m_content.maps->options.kind == MapKind::Gender});
    }
    const std::vector<QRectF> placed =
        placeLabels(wishes, m_rects[panel]->rect().adjusted(1, 1, -1, -1), wordMarkerRadius);
    std::vector<QRectF> boxes(terms.size());
    for (std::size_t i = 0; i < order.size(); ++i) {
        boxes[order[i]] = placed[i];
    }
    return boxes;
}

void WordMapPlot::paintWords(QPainter& painter, std::size_t panel) {
    const Terms& terms = m_content.maps->terms;
    const QRect area = m_rects[panel]->rect();
    const std::vector<QRectF>& boxes = m_labels[panel] = placeWords(panel);
    painter.save();
    painter.setClipRect(area);
    if (m_content.maps->options.kind == MapKind::Gender) {
        const double zero = m_rects[panel]->axis(QCPAxis::atBottom)->coordToPixel(0);
        painter.setPen(QPen(colours::withAlpha(ink(), 70), 1, Qt::DashLine));
        painter.drawLine(QLineF(zero, area.top(), zero, area.bottom()));
    }
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const QPointF point = pointPosition(panel, term);
        const QLineF leader(point, nearestIn(boxes[term], point));
        if (!boxes[term].isNull() && leader.length() > wordMarkerRadius + 3) {
            painter.setPen(QPen(colours::withAlpha(groupInk(terms[term].group, ink()), 220), 0.9));
            painter.drawLine(leader);
        }
    }
    for (std::size_t term = 0; term < terms.size(); ++term) {
        const bool selected = terms[term].text == m_content.word;
        if (!area.adjusted(-9, -9, 9, 9).contains(pointPosition(panel, term).toPoint())) {
            continue;
        }
        paintWordMarker(painter, terms[term].group, pointPosition(panel, term), ink());
        if (selected) {
            painter.setPen(QPen(ink(), 1.4));
            painter.setBrush(Qt::NoBrush);
            painter.drawEllipse(pointPosition(panel, term), 6.5, 6.5);
        }
        if (!boxes[term].isNull()) {
            const QFont style = boldIf(selected, smallFont());
            painter.setFont(style);
            painter.setPen(selected ? ink() : groupInk(terms[term].group, ink()));
            painter.drawText(boxes[term], Qt::AlignCenter | Qt::TextDontClip | Qt::TextSingleLine,
                             labelOf(terms[term], style));
        }
    }
    if (const auto lost = std::count_if(boxes.begin(), boxes.end(), std::mem_fn(&QRectF::isNull))) {
        painter.setFont(smallFont());
        painter.setPen(colours::withAlpha(ink(), 150));
        painter.setClipping(false);
        painter.drawText(headerBox(panel), Qt::AlignRight | Qt::AlignBottom,
                         tr("%1 unlabelled").arg(lost));
    }
    painter.restore();
}

void WordMapPlot::paintLegend(QPainter& painter) const {
    painter.save();
    for (const WordGroup group : legendGroups()) {
        const QRectF box = legendBox(group);
        const bool shown = m_content.maps->options.shows(group);
        QFont style = font();
        style.setStrikeOut(!shown);
        painter.setOpacity(shown ? 1 : 0.45);
        paintWordMarker(painter, group, {box.left() + 10, box.center().y()}, ink());
        painter.setFont(style);
        painter.setPen(ink());
        painter.drawText(box.adjusted(20, 0, 0, 0), Qt::AlignVCenter, groupTitle(group));
    }
    painter.restore();
}

} // namespace headway
