#pragma once

#include "sessions/figures/content.h"
#include "sessions/workbench.h"

namespace headway {

/// Which figure of a session. Each kind reads only its own fields.
struct FigureRequest {
    FigureKind kind = FigureKind::Heatmap;
    /// If empty, the latest that has such a figure. A sweep may be named by its probe run, and a
    /// heatmap may be of a map of the heads.
    std::optional<RunId> run{};

    /// The outlined heads, as Steering::chooseHeads takes them; if empty, those of the window.
    std::optional<std::string> heads{};
    bool sorted = false;

    std::optional<HeadId> head{}; ///< If empty, the best.
    ScatterAxes axes = ScatterAxes::Probe;

    /// If empty, as the window last showed that sweep, or else the sweep's own.
    std::optional<Metric> benefit{};
    std::optional<double> klBudget{};

    EmbeddingView words{};

    /// As tradeoffOf takes them.
    std::string fairness{};
    std::string quality{};

    ScatterColour colour = ScatterColour::Label;
};

/// Needs no model. Throws InputError if the session has nothing to draw it from.
FigureContent loadFigure(Workbench& workbench, const FigureRequest& request);

} // namespace headway
