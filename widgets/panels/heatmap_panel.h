#pragma once

#include "widgets/selection.h"

#include <QWidget>

namespace headway {

/// The heatmap, with what was probed above it and the verdict below.
class HeatmapPanel : public QWidget {
    Q_OBJECT
public:
    explicit HeatmapPanel(Selection& selection);
};

} // namespace headway
