#pragma once

#include "core/base/array.h"

// Points in a plane, and ways to bring two sets of them together.

namespace headway {

struct MapPoint {
    double x = 0;
    double y = 0;

    bool operator==(const MapPoint&) const = default;
};
using MapLayout = std::vector<MapPoint>;

/// The rows of [N, D] along their first two principal components. On each, the row that lies
/// farthest out is positive.
MapLayout principalCoordinates(const Array& vectors);

/// Centred, and scaled to a root-mean-square distance of 1 from the centre.
MapLayout standardised(MapLayout layout);
/// Orthogonal Procrustes: turned or mirrored about the origin to lie nearest the target.
MapLayout turnedToward(MapLayout layout, const MapLayout& target);
/// (1 − share)·from + share·to.
MapLayout between(MapLayout from, const MapLayout& to, double share);

} // namespace headway
