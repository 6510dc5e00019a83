#pragma once

#include "widgets/qt_text.h"

#include <QBoxLayout>
#include <QLabel>

// Shorthands for laying out panels.

namespace headway {

/// Gives a control the name that tests and screen readers find it by, and its tooltip.
template <typename Widget>
Widget* named(Widget* widget, const QString& name, const QString& tooltip) {
    widget->setObjectName(name);
    widget->setAccessibleName(name);
    widget->setToolTip(plainTooltip(tooltip));
    return widget;
}

template <typename Widget>
Widget* emboldened(Widget* widget) {
    QFont font = widget->font();
    font.setBold(true);
    widget->setFont(font);
    return widget;
}

/// Gives the headers of neighbouring panels one height, whatever controls they hold.
inline int headerHeight(const QWidget& panel) {
    return panel.fontMetrics().height() + 12;
}

/// Adds a label and its control to a row, a little apart from what came before.
inline void addLabelled(QBoxLayout& row, const QString& label, QWidget* control, int stretch = 0) {
    auto* caption = new QLabel(label);
    caption->setBuddy(control);
    caption->setToolTip(control->toolTip());
    row.addSpacing(row.count() > 0 ? 8 : 0);
    row.addWidget(caption);
    row.addWidget(control, stretch);
}

} // namespace headway
