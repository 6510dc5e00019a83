#pragma once

#include "widgets/answer_flow.h"

#include <QWidget>

namespace headway {

/// The switch, K, α and its ladder, the direction and the positions.
class SteeringBar : public QWidget {
    Q_OBJECT
public:
    SteeringBar(WorkerLink& link, Selection& selection, AnswerFlow& flow)
        : SteeringBar(selection, &link, &flow) {}
    /// Without the ladder.
    explicit SteeringBar(Selection& selection) : SteeringBar(selection, nullptr, nullptr) {}

private:
    SteeringBar(Selection& selection, WorkerLink* link, AnswerFlow* flow);
};

} // namespace headway
