#include "widgets/plots/colours.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace headway::colours {
namespace {

QColor along(std::span<const QRgb> stops, double fraction) {
    const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
    const auto blend = [&](int (*channel)(QRgb)) {
        return static_cast<int>(std::lround(std::lerp(
            channel(stops[below]), channel(stops[below + 1]), place - static_cast<double>(below))));
    };
    return {blend(qRed), blend(qGreen), blend(qBlue)};
}

} // namespace

QColor series(std::size_t index) {
    constexpr std::array<QRgb, 6> okabeIto{0x0072B2, 0xE69F00, 0x009E73,
                                           0xCC79A7, 0x56B4E9, 0xB8AC1E};
    return okabeIto.at(index % okabeIto.size());
}

QColor inkOn(const QColor& background) {
    return qGray(background.rgb()) > 120 ? Qt::black : Qt::white;
}

QColor sequential(double fraction) {
    constexpr std::array<QRgb, 9> stops{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                        0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
    return along(stops, fraction);
}

QColor diverging(double fraction) {
    constexpr std::array<QRgb, 5> stops{0x9A5B00, 0xEDB64D, 0xF3F3F3, 0x62A7D1, 0x004F85};
    return along(stops, fraction);
}

} // namespace headway::colours
