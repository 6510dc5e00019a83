#include "app/cli/command.h"

#include "app/cli/window_program.h"
#include "core/base/names.h"
#include "sessions/store/activations.h"
#include "sessions/store/runs.h"

namespace headway::cli {

Report openCommand(Context& context) {
    // A file that is no session is reported here, where the user typed its name.
    context.openSession(IfMissing::Create);
    const Path session = context.workbench.session().path();
    context.workbench.close();
    becomeWindow(session);
}

Report runsCommand(Context& context) {
    context.openGivenSession(IfMissing::Create);
    Json runs = Json::array();
    std::vector<std::vector<std::string>> rows{
        {"Run", "Kind", "Status", "Started", "Took", "Model", "Result"}};
    for (const RunRecord& run : listRuns(context.workbench.database())) {
        runs.push_back({{"id", run.id},
                        {"kind", nameOf(run.kind)},
                        {"status", nameOf(run.status)},
                        {"started", run.started},
                        {"seconds", run.seconds},
                        {"request", parseJson(run.request, "A request in the session")},
                        {"seed", run.seed},
                        {"model", run.model},
                        {"model_fingerprint", run.modelFingerprint},
                        {"data_fingerprint", run.dataFingerprint},
                        {"product_version", run.productVersion},
                        {"summary", run.summary}});
        rows.push_back({concat(run.id), nameOf(run.kind), nameOf(run.status), run.started,
                        duration(run.seconds), oneLine(run.model), oneLine(run.summary, 80)});
    }
    return {{{"runs", runs}}, runs.empty() ? "The session has no runs yet.\n" : alignColumns(rows)};
}

Report compactCommand(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    const std::int64_t bytes = dropActivations(context.workbench.database());
    return {{{"freed_bytes", bytes}}, concat("Dropped ", byteSize(bytes), " of activations.\n")};
}

void addSessionCommands(CommandLine& line) {
    line.add("open", "Open the window", openCommand, Uses::Nothing)
        .add("file", line.options().session, "A session file");
    line.add("runs", "List a session's runs", runsCommand, Uses::Session);
    line.add("compact", "Drop a session's cached activations; results stay", compactCommand,
             Uses::Session);
}

} // namespace headway::cli
