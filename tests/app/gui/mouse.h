#pragma once

#include <QApplication>
#include <QMouseEvent>
#include <QSlider>
#include <QStyleOptionSlider>

// For the window's tests and its benchmark.

namespace headway::test {

inline void moveMouse(QWidget& widget, QPoint place, Qt::MouseButtons held) {
    QMouseEvent event(QEvent::MouseMove, place, widget.mapToGlobal(place), Qt::NoButton, held, {});
    QApplication::sendEvent(&widget, &event);
}

/// Turns the wheel away from the user, or back for fewer than no notches.
inline void turnWheel(QWidget& widget, QPoint place, int notches) {
    QWheelEvent event(place, widget.mapToGlobal(place), {}, {0, 120 * notches}, Qt::NoButton, {},
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&widget, &event);
}

/// Where the slider draws its handle for that position.
inline QPoint handleAt(const QSlider& slider, int position) {
    QStyleOptionSlider option;
    option.initFrom(&slider);
    option.orientation = Qt::Horizontal;
    option.minimum = slider.minimum();
    option.maximum = slider.maximum();
    option.tickPosition = slider.tickPosition();
    option.sliderPosition = position;
    return slider.style()
        ->subControlRect(QStyle::CC_Slider, &option, QStyle::SC_SliderHandle, &slider)
        .center();
}

} // namespace headway::test
