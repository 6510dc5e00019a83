#pragma once

#include "widgets/plots/heatmap_plot.h"
#include "widgets/selection.h"

namespace headway {

/// A new heatmap whose clicks select and steer heads.
inline HeatmapPlot* linkedHeatmap(Selection& selection) {
    auto* plot = new HeatmapPlot;
    QObject::connect(plot, &HeatmapPlot::headSelected, plot, [&selection](HeadId head) {
        selection.edit([=](ViewState& view) { view.selected = head; });
    });
    QObject::connect(plot, &HeatmapPlot::headToggled, plot, [&selection](HeadId head) {
        selection.edit(
            [&](ViewState& view) { toggleHead(view.steering, selection.probes()->result, head); });
    });
    return plot;
}

} // namespace headway
