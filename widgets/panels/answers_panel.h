#pragma once

#include "widgets/selection.h"

#include <QWidget>

namespace headway {

/// The baseline and the steered answer, side by side.
class AnswersPanel : public QWidget {
    Q_OBJECT
public:
    explicit AnswersPanel(Selection& selection);
};

} // namespace headway
