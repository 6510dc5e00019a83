#pragma once

#include "core/base/files.h"

#include <string>
#include <vector>

// Whatever needs Qt is handed to headway-gui, which lies beside this program.

namespace headway::cli {

struct FigureFile {
    std::string name; ///< Of a FigureKind.
    Path file;
};

/// False in a build without the GUI.
bool canDraw();
/// Draws with no display; from the session's latest runs, unless `flags` say otherwise.
void drawFigures(const Path& session, const std::vector<FigureFile>& figures,
                 const std::vector<std::string>& flags);
/// Writes the session's report, and returns its counts as JSON.
std::string drawReport(const Path& session, const Path& file);
/// Replaces this process with the window. `session` may be empty.
[[noreturn]] void becomeWindow(const Path& session);

} // namespace headway::cli
