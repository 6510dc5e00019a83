#pragma once

#include "widgets/answer_flow.h"

#include <QWidget>

namespace headway {

/// The switch, K, α and its ladder, the direction and the positions.
class SteeringBar : public QWidget {
    Q_OBJECT
public:
    SteeringBar(WorkerLink& link, Selection& selection, AnswerFlow& flow);
};

} // namespace headway
