#include "app/cli/window_program.h"

#include "core/base/error.h"
#include "core/base/format.h"

#include <array>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <spawn.h>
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
            "Build Headway again."};
}

std::vector<char*> pointersTo(std::vector<std::string>& arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

struct Outcome {
    int status = 0;
    std::string output;
};

/// Runs a program, with no shell between, and collects its standard output.
Outcome run(std::vector<std::string> arguments) {
    std::array<int, 2> pipe{};
    if (::pipe2(pipe.data(), O_CLOEXEC) != 0) {
        throw cannotStart(errno);
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
    pid_t child = 0;
    const int code = ::posix_spawn(&child, arguments[0].c_str(), &actions, nullptr,
                                   pointersTo(arguments).data(), environ);
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(pipe[1]);

    Outcome outcome;
    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = ::read(pipe[0], block.data(), block.size())) > 0;) {
        outcome.output.append(block.data(), count);
    }
    ::close(pipe[0]);
    if (code != 0) {
        throw cannotStart(code);
    }
    ::waitpid(child, &outcome.status, 0);
    return outcome;
}

/// Returns what headway-gui printed, or throws its failure.
std::string draw(const Path& session, const std::vector<std::string>& flags) {
    requireWindowProgram();
    std::vector<std::string> arguments{windowProgram().string(), session.string()};
    arguments.insert(arguments.end(), flags.begin(), flags.end());
    const auto [status, output] = run(arguments);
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
                    "Run `scripts/run demo --out DIR`, which does the same job without one.");
    }
    std::vector<std::string> arguments{windowProgram().string()};
    if (!session.empty()) {
        arguments.push_back(session.string());
    }
    ::execv(arguments[0].c_str(), pointersTo(arguments).data());
    throw cannotStart(errno);
}

} // namespace headway::cli
