#include "app/cli/window_program.h"

#include "app/cli/child_process.h"
#include "core/base/error.h"
#include "core/base/format.h"

#include <cerrno>
#include <csignal>
#include <cstring>

#include <sys/wait.h>
#include <unistd.h>

namespace headway::cli {
namespace {

Path windowProgram() {
    return std::filesystem::read_symlink("/proc/self/exe").replace_filename("headway-gui");
}

void requireWindowProgram() {
    if (!canDraw()) {
        throw Error("This build of Headway has no GUI, which draws the window and the figures.",
                    "Build with -DHEADWAY_GUI=ON, or open the session on a machine that has it.");
    }
}

Error cannotStart(int code) {
    return {concat("Cannot start ", windowProgram().string(), ": ", std::strerror(code), "."),
            "Install or build Headway again."};
}

/// Returns what headway-gui printed, or throws its failure.
std::string draw(const Path& session, const std::vector<std::string>& flags) {
    requireWindowProgram();
    std::vector<std::string> arguments{windowProgram().string(), session.string()};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const auto [startError, status, output] = runChild(arguments);
    if (startError != 0) {
        throw cannotStart(startError);
    }
    if (status == 0) {
        return output;
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGINT) {
        throw Cancelled();
    }
    // On a failure it prints the cause, a line break and the remedy.
    const std::string message(trimmed(output));
    const std::size_t lineBreak = message.rfind('\n');
    if (!WIFEXITED(status) || lineBreak == std::string::npos) {
        throw Error("headway-gui stopped before it had drawn the figures.",
                    "See its message above; Qt's offscreen platform plugin must be installed.");
    }
    if (WEXITSTATUS(status) == 2) {
        throw InputError(message.substr(0, lineBreak), message.substr(lineBreak + 1));
    }
    throw Error(message.substr(0, lineBreak), message.substr(lineBreak + 1));
}

} // namespace

bool canDraw() {
    return std::filesystem::exists(windowProgram());
}

void drawFigures(const Path& session, const std::vector<FigureFile>& figures,
                 const std::vector<std::string>& flags) {
    std::vector<std::string> all = flags;
    for (const FigureFile& figure : figures) {
        all.push_back("--figure=" + figure.name);
        all.push_back("--out=" + figure.file.string());
    }
    draw(session, all);
}

std::string drawReport(const Path& session, const Path& file) {
    return draw(session, {"--report=" + file.string()});
}

void becomeWindow(const Path& session) {
    requireWindowProgram();
    if (!environment("DISPLAY") && !environment("WAYLAND_DISPLAY") &&
        !environment("QT_QPA_PLATFORM")) {
        throw Error("There is no display to open the window on.",
                    "Run `headway demo --out DIR`, which does the same job without one.");
    }
    std::vector<std::string> arguments{windowProgram().string()};
    if (!session.empty()) {
        arguments.push_back(session.string());
    }
    ::execv(arguments[0].c_str(), argumentPointers(arguments).data());
    throw cannotStart(errno);
}

} // namespace headway::cli
