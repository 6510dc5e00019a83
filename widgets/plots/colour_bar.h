#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>
#include <QString>

#include <functional>
#include <vector>

class QPainter;

namespace headway {

/// The scale of a heatmap, with named levels marked on it.
struct ColourBar {
    struct Mark {
        QString name;
        double value = 0;
    };

    double low = 0;
    double high = 1;
    std::vector<Mark> marks;
    /// Writes a value. Without it, values are fractions and are written as percentages.
    std::function<QString(double)> write;
    /// Whether the middle is neutral, and the two ends have opposite colours.
    bool diverging = false;

    /// Spans `values`, of which there is one at least, and the marks, out to whole hundredths.
    static ColourBar spanning(const std::vector<double>& values, std::vector<Mark> marks);

    QColor colourOf(double value) const;
    int width(const QFont& font) const;
    /// The marks' labels move apart where they would overlap.
    void paint(QPainter& painter, const QRectF& area, const QFont& font, const QColor& ink) const;
    /// The same lying down, with the labels above it, for a narrow plot.
    static int heightAcross(const QFont& font);
    void paintAcross(QPainter& painter, const QRectF& area, const QFont& font,
                     const QColor& ink) const;
};

} // namespace headway
