#pragma once

#include <QColor>
#include <QFont>
#include <QRectF>
#include <QString>

#include <vector>

class QPainter;

namespace headway {

/// The scale of a heatmap of fractions, with named levels marked on it.
struct ColourBar {
    struct Mark {
        QString name;
        double value = 0;
    };

    double low = 0;
    double high = 1;
    std::vector<Mark> marks;

    /// Spans `values` and the marks, out to whole percentages.
    static ColourBar spanning(const std::vector<double>& values, std::vector<Mark> marks);

    QColor colourOf(double value) const;
    int width(const QFont& font) const;
    /// The marks' labels move apart where they would overlap.
    void paint(QPainter& painter, const QRectF& area, const QFont& font, const QColor& ink) const;
};

} // namespace headway
