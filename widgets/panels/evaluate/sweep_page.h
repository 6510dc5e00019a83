#pragma once

#include "widgets/evaluation_flow.h"

#include <QWidget>

namespace headway {

/// The sweep's plots and verdict, with the controls that decide which setting is the best.
class SweepPage : public QWidget {
    Q_OBJECT
public:
    SweepPage(Selection& selection, EvaluationFlow& flow);
};

} // namespace headway
