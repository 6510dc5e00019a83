#pragma once

#include "core/base/json.h"
#include "tests/support/paths.h"

#include <QProcess>

namespace headway::test {

using Arguments = std::vector<std::string>;

struct Outcome {
    int status = -1;
    std::string out;
    std::string errors;
};

/// Runs the real program, in a folder of its own and with no display.
struct Terminal {
    void start(QProcess& process, const Arguments& arguments,
               const Path& file = program("headway")) const {
        QStringList list;
        for (const std::string& argument : arguments) {
            list.append(QString::fromStdString(argument));
        }
        process.setWorkingDirectory(m_folder.path().c_str());
        process.start(file.c_str(), list);
    }
    Outcome run(const Arguments& arguments, const Path& file = program("headway")) const {
        QProcess process;
        start(process, arguments, file);
        process.waitForFinished(-1);
        return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
                process.readAllStandardOutput().toStdString(),
                process.readAllStandardError().toStdString()};
    }
    Json json(Arguments arguments) const {
        arguments.emplace_back("--json");
        const Outcome outcome = run(arguments);
        return parseJson(outcome.out, "The output of a command that said: " + outcome.errors);
    }

    ScratchFolder m_folder;
    ScopedVariable m_display{"DISPLAY", std::nullopt};
    ScopedVariable m_wayland{"WAYLAND_DISPLAY", std::nullopt};
    ScopedVariable m_platform{"QT_QPA_PLATFORM", std::nullopt};
};

} // namespace headway::test
