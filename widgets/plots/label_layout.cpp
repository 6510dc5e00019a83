#include "widgets/plots/label_layout.h"

#include <QLineF>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace headway {
namespace {

constexpr int directions = 24;
/// Between a marker and its label, in pixels.
constexpr std::array gaps{1.5, 6.0, 12.0, 20.0, 30.0, 42.0, 56.0, 72.0, 92.0, 116.0};
/// What a line to a label costs for each label or line that it crosses, in pixels of length.
constexpr double crossingCost = 14;
constexpr double rivalCost = 16;

/// The box that touches the circle of that radius about the anchor, in that direction.
QRectF boxToward(const LabelWish& wish, QPointF direction, double radius) {
    const double side = std::clamp(direction.x() * 2, -1.0, 1.0);
    const double lift = std::clamp(direction.y() * 1.5, -1.0, 1.0);
    QRectF box({}, wish.size);
    box.moveCenter(wish.anchor + direction * radius +
                   QPointF(side * box.width() / 2, lift * box.height() / 2));
    return box;
}

struct Spot {
    QRectF box;
    double cost = 0;
};

std::vector<Spot> spotsAround(const LabelWish& wish, double markerRadius) {
    std::vector<Spot> spots;
    for (const double gap : gaps) {
        for (int step = 0; step < directions; ++step) {
            const double angle = 2 * std::numbers::pi * step / directions;
            const QPointF direction(std::cos(angle), std::sin(angle));
            // A label reads best beside its marker.
            spots.push_back({boxToward(wish, direction, markerRadius + gap),
                             gap + 3 * std::abs(direction.y())});
        }
    }
    return spots;
}

std::vector<Spot> spotsInColumn(const LabelWish& wish, double markerRadius) {
    constexpr double rowStep = 2.5;
    const double half = wish.size.width() / 2;
    std::vector<Spot> spots;
    for (int row = 0; row * rowStep <= gaps.back(); ++row) {
        const double lift = row * rowStep;
        for (const double shift :
             {half + markerRadius + gaps.front(), half + columnReach, half, half / 2, 0.0}) {
            for (const QPointF sign : {QPointF(1, -1), {-1, -1}, {1, 1}, {-1, 1}}) {
                QRectF box({}, wish.size);
                box.moveCenter(wish.anchor + QPointF(sign.x() * shift, sign.y() * lift));
                spots.push_back({box, lift + std::max(shift - half, 0.0)});
            }
        }
    }
    return spots;
}

bool crosses(const QLineF& a, const QLineF& b) {
    return a.intersects(b, nullptr) == QLineF::BoundedIntersection;
}

bool crosses(const QLineF& line, const QRectF& box) {
    return crosses(line, QLineF(box.topLeft(), box.bottomRight())) ||
           crosses(line, QLineF(box.topRight(), box.bottomLeft()));
}

struct Sheet {
    QRectF area;
    double markerRadius = 0;
    std::vector<QRectF> markers{};
    std::vector<QRectF> boxes{};
    std::vector<QLineF> lines{};

    bool isFree(const QRectF& box) const {
        const auto hits = [&](const QRectF& other) { return other.intersects(box); };
        return area.contains(box) && std::none_of(boxes.begin(), boxes.end(), hits) &&
               std::none_of(markers.begin(), markers.end(), hits);
    }

    double crossings(const QRectF& box, const QLineF& line) const {
        return static_cast<double>(
            std::count_if(boxes.begin(), boxes.end(),
                          [&](const QRectF& other) { return crosses(line, other); }) +
            std::count_if(lines.begin(), lines.end(), [&](const QLineF& other) {
                return crosses(other, box) || crosses(other, line);
            }));
    }

    /// How many other markers the label could be taken to belong to.
    double rivals(const QRectF& box, QPointF anchor) const {
        const QRectF reach = box.adjusted(-5, -2, 5, 2);
        return static_cast<double>(
            std::count_if(markers.begin(), markers.end(), [&](const QRectF& marker) {
                return marker.intersects(reach) && !marker.contains(anchor);
            }));
    }

    QRectF bestBox(const LabelWish& wish) const {
        QRectF best;
        double lowest = HUGE_VAL;
        for (const auto& [box, baseCost] : wish.keepsColumn ? spotsInColumn(wish, markerRadius)
                                                            : spotsAround(wish, markerRadius)) {
            if (baseCost >= lowest || !isFree(box)) {
                continue;
            }
            const double cost =
                baseCost + rivalCost * rivals(box, wish.anchor) +
                crossingCost * crossings(box, {wish.anchor, nearestIn(box, wish.anchor)});
            if (cost < lowest) {
                lowest = cost;
                best = box;
            }
        }
        return best;
    }
};

} // namespace

std::vector<QRectF> placeLabels(const std::vector<LabelWish>& wishes, const QRectF& area,
                                double markerRadius) {
    Sheet sheet{area, markerRadius};
    const QPointF corner(markerRadius, markerRadius);
    for (const LabelWish& wish : wishes) {
        sheet.markers.emplace_back(wish.anchor - corner, wish.anchor + corner);
    }
    std::vector<QRectF> placed;
    for (const LabelWish& wish : wishes) {
        const QRectF box = area.contains(wish.anchor) ? sheet.bestBox(wish) : QRectF();
        placed.push_back(box);
        if (!box.isNull()) {
            sheet.boxes.push_back(box.adjusted(-2, 0, 2, 0));
            sheet.lines.emplace_back(wish.anchor, nearestIn(box, wish.anchor));
        }
    }
    return placed;
}

QPointF nearestIn(const QRectF& box, QPointF point) {
    return {std::clamp(point.x(), box.left(), box.right()),
            std::clamp(point.y(), box.top(), box.bottom())};
}

} // namespace headway
