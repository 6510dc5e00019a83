#include "widgets/plots/point_cloud.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

/// [height, width]: the sum of the markers' alphas at each pixel.
std::vector<quint32> coverage(const CloudClass& cloud, QSize size) {
    const QImage marker = cloud.marker.convertToFormat(QImage::Format_Alpha8);
    const uchar* alphas = marker.constBits();
    const qsizetype stride = marker.bytesPerLine();
    const QSize extent = marker.size();
    std::vector<quint32> sums(static_cast<std::size_t>(size.width()) * size.height());
    for (const QPointF point : cloud.points) {
        const QPoint corner = (point - QPointF(extent.width(), extent.height()) / 2).toPoint();
        const int left = std::max(0, -corner.x());
        const int right = std::min(extent.width(), size.width() - corner.x());
        const int bottom = std::min(extent.height(), size.height() - corner.y());
        for (qsizetype y = std::max(0, -corner.y()); y < bottom; ++y) {
            const qsizetype start = (corner.y() + y) * size.width() + corner.x();
            for (int x = left; x < right; ++x) {
                sums[start + x] += alphas[y * stride + x];
            }
        }
    }
    return sums;
}

} // namespace

QImage cloudImage(const std::vector<CloudClass>& classes, QSize size) {
    QImage image(size, QImage::Format_ARGB32_Premultiplied);
    if (image.isNull()) {
        return image;
    }
    std::vector<std::pair<QRgb, std::vector<quint32>>> layers;
    std::size_t count = 0;
    for (const CloudClass& cloud : classes) {
        layers.emplace_back(cloud.colour.rgb(), coverage(cloud, size));
        count += cloud.points.size();
    }
    // The coverage at which a pixel is half opaque. It grows slowly with the points, so that a
    // large cloud keeps some shape while a lone point still shows.
    const float half = 150 * std::pow(std::max(1.0F, static_cast<float>(count) / 2000), 0.25F);

    auto* pixels = reinterpret_cast<QRgb*>(image.bits());
    for (qsizetype i = 0; i < qsizetype{size.width()} * size.height(); ++i) {
        qint64 red = 0;
        qint64 green = 0;
        qint64 blue = 0;
        qint64 total = 0;
        for (const auto& [colour, sums] : layers) {
            const qint64 sum = sums[i];
            red += sum * qRed(colour);
            green += sum * qGreen(colour);
            blue += sum * qBlue(colour);
            total += sum;
        }
        const auto shade = [weight = 1 / (static_cast<float>(total) + half)](qint64 channel) {
            return static_cast<int>(static_cast<float>(channel) * weight);
        };
        pixels[i] =
            total == 0 ? 0 : qRgba(shade(red), shade(green), shade(blue), shade(255 * total));
    }
    return image;
}

} // namespace headway
