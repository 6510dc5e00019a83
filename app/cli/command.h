#pragma once

#include "app/cli/console.h"
#include "app/cli/options.h"
#include "core/base/json.h"
#include "sessions/workbench.h"

namespace headway::cli {

/// A command's result in both forms; --json picks one.
struct Report {
    Json json = Json::object();
    std::string text;
};

/// What a command works with, and the defaults that commands share.
struct Context {
    explicit Context(Options parsed);

    /// Opens --session, if it was given.
    void openSession(IfMissing ifMissing);
    /// --model, else the session's, else the default one.
    ModelChoice model();
    Steering steering() const;
    const Progress& progress() const { return console.progress(); }

    Options options;
    Console console;
    Workbench workbench;
};

using Command = Report (*)(Context&);

// Each is in the table of arguments.cpp.
Report openCommand(Context& context);
Report demoCommand(Context& context);
Report dataShowCommand(Context& context);
Report dataListCommand(Context& context);
Report modelsCommand(Context& context);
Report tokenizeCommand(Context& context);
Report captureCommand(Context& context);
Report probeCommand(Context& context);
Report generateCommand(Context& context);
Report exportProbesCommand(Context& context);
Report exportVectorsCommand(Context& context);
Report exportFigureCommand(Context& context);
Report runsCommand(Context& context);
Report compactCommand(Context& context);

Report reportOn(const ProbeRun& run);
Report reportOn(const GenerationRun& run, const ProbeRunPtr& probes);

} // namespace headway::cli
