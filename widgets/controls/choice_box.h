#pragma once

#include "widgets/qt_text.h"

#include <QComboBox>

#include <functional>
#include <initializer_list>

namespace headway {

struct Choice {
    QString label;
    QString explanation;
};

/// A list of an enum's values, in their order. `chosen` hears only the user's picks.
template <typename Enum>
QComboBox* choiceBox(const QString& name, const QString& tooltip,
                     std::initializer_list<Choice> choices, std::function<void(Enum)> chosen) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(name);
    box->setToolTip(plainTooltip(tooltip));
    for (const Choice& choice : choices) {
        box->addItem(choice.label);
        box->setItemData(box->count() - 1, plainTooltip(choice.explanation), Qt::ToolTipRole);
    }
    QObject::connect(box, &QComboBox::activated, box,
                     [chosen = std::move(chosen)](int index) { chosen(static_cast<Enum>(index)); });
    return box;
}

} // namespace headway
