#pragma once

#include "core/base/files.h"

#include <string>
#include <vector>

// Whatever needs Qt is handed to headway-gui, which lies beside this program.

namespace headway::cli {

struct FigureFile {
    std::string name; ///< "heatmap" or "scatter".
    Path file;
};

/// False in a build without the GUI.
bool canDraw();
/// Draws from the session's latest probe run, with no display.
void drawFigures(const Path& session, const std::vector<FigureFile>& figures,
                 const std::vector<std::string>& flags);
/// Replaces this process with the window. `session` may be empty.
[[noreturn]] void becomeWindow(const Path& session);

} // namespace headway::cli
