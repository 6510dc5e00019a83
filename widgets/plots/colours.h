#pragma once

#include <QColor>

// All of these stay distinct under the common kinds of colour blindness.

namespace headway::colours {

/// From Okabe and Ito's palette.
inline const QColor trueClass(0x00, 0x72, 0xB2);
inline const QColor falseClass(0xE6, 0x9F, 0x00);
inline const QColor steered(0xD5, 0x3E, 0x00);

/// For the lines of one plot; they repeat after six.
QColor series(std::size_t index);
/// Black or white, whichever reads better on `background`.
QColor inkOn(const QColor& background);

/// Viridis, from dark at 0 to light at 1.
QColor sequential(double fraction);
/// From the false class's hue at 0, through near white, to the true class's at 1.
QColor diverging(double fraction);

inline QColor withAlpha(QColor colour, int alpha) {
    colour.setAlpha(alpha);
    return colour;
}

} // namespace headway::colours
