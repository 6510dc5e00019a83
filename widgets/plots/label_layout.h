#pragma once

#include <QRectF>

#include <vector>

namespace headway {

/// The most pixels across between an anchor and a label that keeps its column.
constexpr double columnReach = 16;

struct LabelWish {
    QPointF anchor;
    QSizeF size;
    /// The label stays above, below or right beside its anchor, for plots that are read across.
    bool keepsColumn = false;
};

/// A box inside `area` for each label, near its anchor and clear of every other box and of every
/// anchor's marker. Earlier labels choose first. The box is null where there is no room.
std::vector<QRectF> placeLabels(const std::vector<LabelWish>& wishes, const QRectF& area,
                                double markerRadius);

/// The point of the box that is nearest to `point`.
QPointF nearestIn(const QRectF& box, QPointF point);

} // namespace headway
