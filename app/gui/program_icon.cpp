#include "app/gui/program_icon.h"

#include <QPainter>
#include <QSvgRenderer>

#include <string_view>

namespace headway {

namespace embedded {
std::string_view icon();
} // namespace embedded

QIcon programIcon() {
    // Drawn here, since QIcon reads SVG through a plugin that need not be installed.
    const std::string_view source = embedded::icon();
    QSvgRenderer drawing(QByteArrayView(source).toByteArray());
    QIcon icon;
    for (const int size : {16, 24, 32, 48, 64, 128}) {
        QPixmap image(size, size);
        image.fill(Qt::transparent);
        QPainter painter(&image);
        drawing.render(&painter);
        painter.end();
        icon.addPixmap(image);
    }
    return icon;
}

} // namespace headway
