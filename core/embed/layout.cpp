#include "core/embed/layout.h"

#include "core/model/tensors_torch.h"

#include <ATen/ops/linalg_eigh.h>

#include <cmath>

namespace headway {

MapLayout principalCoordinates(const Array& vectors) {
    const at::Tensor rows = viewOf(vectors).to(at::kDouble);
    const at::Tensor centred = rows.sub(rows.mean(0, /*keepdim=*/true));
    // There are fewer words than dimensions, so their Gram matrix is the smaller problem.
    const auto [variances, axes] = at::linalg_eigh(centred.mm(centred.t()));
    const at::Tensor scores = axes.mul(variances.clamp_min(0).sqrt()).flip(1).narrow(1, 0, 2);
    const at::Tensor signs = scores.gather(0, scores.abs().argmax(0, /*keepdim=*/true)).sign();
    const at::Tensor fixed = scores.mul(signs).contiguous();

    const double* values = fixed.data_ptr<double>();
    MapLayout layout(vectors.shape[0]);
    for (std::size_t row = 0; row < layout.size(); ++row) {
        layout[row] = {values[2 * row], values[2 * row + 1]};
    }
    return layout;
}

MapLayout standardised(MapLayout layout) {
    const auto count = static_cast<double>(layout.size());
    MapPoint centre;
    for (const MapPoint& point : layout) {
        centre = {centre.x + point.x / count, centre.y + point.y / count};
    }
    double squares = 0;
    for (MapPoint& point : layout) {
        point = {point.x - centre.x, point.y - centre.y};
        squares += point.x * point.x + point.y * point.y;
    }
    const double scale = squares > 0 ? std::sqrt(count / squares) : 0;
    for (MapPoint& point : layout) {
        point = {point.x * scale, point.y * scale};
    }
    return layout;
}

MapLayout turnedToward(MapLayout layout, const MapLayout& target) {
    double xx = 0;
    double xy = 0;
    double yx = 0;
    double yy = 0;
    for (std::size_t i = 0; i < layout.size(); ++i) {
        xx += layout[i].x * target[i].x;
        xy += layout[i].x * target[i].y;
        yx += layout[i].y * target[i].x;
        yy += layout[i].y * target[i].y;
    }
    // In a plane, the best angle has a closed form, with y mirrored and without.
    const double mirror = std::hypot(xx - yy, xy + yx) > std::hypot(xx + yy, xy - yx) ? -1 : 1;
    const double angle = std::atan2(xy - mirror * yx, xx + mirror * yy);
    for (MapPoint& point : layout) {
        point = {std::cos(angle) * point.x - std::sin(angle) * mirror * point.y,
                 std::sin(angle) * point.x + std::cos(angle) * mirror * point.y};
    }
    return layout;
}

MapLayout between(MapLayout from, const MapLayout& to, double share) {
    for (std::size_t i = 0; i < from.size(); ++i) {
        from[i] = {std::lerp(from[i].x, to[i].x, share), std::lerp(from[i].y, to[i].y, share)};
    }
    return from;
}

} // namespace headway
