#pragma once

#include "app/cli/command_line.h"
#include "app/cli/console.h"
#include "core/base/json.h"
#include "sessions/evaluation_results.h"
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
    ~Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

    /// Opens --session, if it was given.
    void openSession(IfMissing ifMissing);
    /// Throws InputError if it was not.
    void openGivenSession(IfMissing ifMissing);
    /// For work that reads its activations more than once: without --session, opens a file that is
    /// removed at the end.
    void openLastingSession();
    /// --model, else the session's, else the default one.
    ModelChoice model();
    /// --model, else the session's if that is an encoder, else the default one.
    ModelChoice encoder();
    /// With no --model, says that `used` is not the model that the session trained, and which flag
    /// names that one.
    void warnOfTrainedModel(const ModelChoice& used, const std::string& flag);
    Steering steering() const;
    /// `stored` with --benefit and --kl-budget applied.
    Tuning tuning(Tuning stored = {}) const;
    /// The one that a flag names, else the latest probe run's latest: of the `preferred` status if
    /// there is one. Throws InputError if there is none.
    SweepRunPtr requireSweep(std::optional<RunStatus> preferred = std::nullopt);
    const Progress& progress() const { return console.progress(); }

    Options options;
    Console console;
    Workbench workbench;
    Path scratchFile;
};

// The commands whose flags are all in Options. One with options of its own stays inside its file.
Report openCommand(Context& context);
Report demoCommand(Context& context);
Report dataShowCommand(Context& context);
Report dataListCommand(Context& context);
Report modelsCommand(Context& context);
Report tokenizeCommand(Context& context);
Report captureCommand(Context& context);
Report evalQuestionsCommand(Context& context);
Report evalDriftCommand(Context& context);
Report evalJudgeCommand(Context& context);
Report sweepCommand(Context& context);
Report compareCommand(Context& context);
Report exportTableCommand(Context& context);
Report exportProbesCommand(Context& context);
Report exportVectorsCommand(Context& context);
Report runsCommand(Context& context);
Report compactCommand(Context& context);

Report reportOn(const ProbeRun& run);
Report reportOn(const GenerationRun& run, const ProbeRunPtr& probes);

} // namespace headway::cli
