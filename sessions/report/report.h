#pragma once

#include "sessions/figures/content.h"
#include "sessions/workbench.h"

// A session as one HTML page that needs no other file and no script. It is made in two steps, since
// the database belongs to the worker and drawing to the GUI thread.

namespace headway {

struct SessionReport {
    /// HTML, and the figures that stand in it.
    std::vector<std::variant<std::string, FigureContent>> parts;
    std::size_t runs = 0;       ///< In the session.
    std::size_t runsInFull = 0; ///< The newest of each kind, with their results and settings.
};

/// Needs no model.
SessionReport gatherReport(Workbench& workbench, const Progress& progress);

/// Gives a figure as an SVG document.
using SvgDrawer = std::function<std::string(const FigureContent&)>;

/// Without `draw`, the page says why it has no figures. Returns how many it holds.
int writeReport(const SessionReport& report, const SvgDrawer& draw, const Path& file);

} // namespace headway
