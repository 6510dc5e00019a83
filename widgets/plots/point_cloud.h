#pragma once

#include <QColor>
#include <QImage>
#include <QPointF>

#include <vector>

namespace headway {

/// One class of a cloud, in the pixels of the image that is to be made.
struct CloudClass {
    std::vector<QPointF> points;
    /// Its alpha is stamped on each point, centred.
    QImage marker;
    QColor colour;
};

/// Draws more points than can be drawn one by one, on a transparent ground. No class hides another:
/// a pixel's colour is the mean of the markers that cover it, and its opacity grows with their
/// number.
QImage cloudImage(const std::vector<CloudClass>& classes, QSize size);

} // namespace headway
