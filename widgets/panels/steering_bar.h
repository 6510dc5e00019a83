#pragma once

#include "widgets/selection.h"

#include <QWidget>

namespace headway {

/// The switch, K, α, the direction and the positions.
class SteeringBar : public QWidget {
    Q_OBJECT
public:
    explicit SteeringBar(Selection& selection);
};

} // namespace headway
