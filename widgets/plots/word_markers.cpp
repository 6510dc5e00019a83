#include "widgets/plots/word_markers.h"

#include "widgets/plots/colours.h"

#include <QCoreApplication>

#include <cmath>
#include <numbers>

namespace headway {
namespace {

struct Look {
    const char* title;
    QColor colour; ///< Invalid for the ink's.
    /// A regular polygon, with its first corner so many degrees clockwise from the top.
    int corners;
    double turn;
    double size;
};

Look lookOf(WordGroup group) {
    static const std::array<Look, 7> looks{{
        {QT_TRANSLATE_NOOP("WordGroup", "Female terms"), colours::steered, 3, 0, 1.25},
        {QT_TRANSLATE_NOOP("WordGroup", "Male terms"), colours::series(0), 3, 180, 1.25},
        {QT_TRANSLATE_NOOP("WordGroup", "Occupations"), QColor(0x80, 0x80, 0x80), 20, 0, 0.8},
        {QT_TRANSLATE_NOOP("WordGroup", "Science"), colours::series(2), 4, 45, 1.1},
        {QT_TRANSLATE_NOOP("WordGroup", "Arts"), colours::series(3), 4, 0, 1.15},
        {QT_TRANSLATE_NOOP("WordGroup", "Family"), colours::series(1), 5, 0, 1.05},
        {QT_TRANSLATE_NOOP("WordGroup", "Your words"), QColor(), 10, 0, 1.5},
    }};
    return looks.at(static_cast<std::size_t>(group));
}

} // namespace

QString groupTitle(WordGroup group) {
    return QCoreApplication::translate("WordGroup", lookOf(group).title);
}

QColor groupInk(WordGroup group, const QColor& ink) {
    const QColor colour = lookOf(group).colour;
    if (!colour.isValid()) {
        return ink;
    }
    return ink.lightness() < 128 ? colour.darker(145) : colour.lighter(145);
}

void paintWordMarker(QPainter& painter, WordGroup group, QPointF place, const QColor& ink) {
    const Look look = lookOf(group);
    QPolygonF outline;
    for (int corner = 0; corner < look.corners; ++corner) {
        const double angle = std::numbers::pi * (look.turn / 180 + 2.0 * corner / look.corners);
        const bool dent = group == WordGroup::Typed && corner % 2 == 1;
        const double radius = wordMarkerRadius * look.size * (dent ? 0.45 : 1);
        outline << place + radius * QPointF(std::sin(angle), -std::cos(angle));
    }
    painter.setPen(QPen(groupInk(group, ink), 0.6));
    painter.setBrush(colours::withAlpha(look.colour.isValid() ? look.colour : ink, 215));
    painter.drawPolygon(outline);
}

} // namespace headway
