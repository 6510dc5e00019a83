#pragma once

#include "widgets/selection.h"

#include <QWidget>

namespace headway {

class HeadMapPanel;

/// The heatmap, with what was probed above it and the verdict below.
class HeatmapPanel : public QWidget {
    Q_OBJECT
public:
    explicit HeatmapPanel(Selection& selection);
    /// With a choice of a second map beside it.
    HeatmapPanel(Selection& selection, HeadMapPanel* beside);
};

} // namespace headway
