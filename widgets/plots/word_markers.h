#pragma once

#include "core/embed/word_lists.h"

#include <QPainter>

// How each group of words looks. They differ in shape too, for print in grey.

namespace headway {

constexpr double wordMarkerRadius = 4;

QString groupTitle(WordGroup group);
/// The group's colour, made readable as text on the background that goes with `ink`.
QColor groupInk(WordGroup group, const QColor& ink);
void paintWordMarker(QPainter& painter, WordGroup group, QPointF place, const QColor& ink);

} // namespace headway
