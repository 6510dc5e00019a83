#include "app/cli/command.h"

#include "app/cli/window_program.h"
#include "sessions/store/activations.h"

namespace headway::cli {

Report openCommand(Context& context) {
    // A file that is no session is reported here, where the user typed its name.
    context.openSession(IfMissing::Create);
    const Path session = context.workbench.session().path();
    context.workbench.close();
    becomeWindow(session);
}

Report compactCommand(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    const std::int64_t bytes = dropActivations(context.workbench.database());
    return {{{"freed_bytes", bytes}}, concat("Dropped ", byteSize(bytes), " of activations.\n")};
}

void addSessionCommands(CommandLine& line) {
    line.add("open", "Open the window", openCommand, Uses::Nothing)
        .add("file", line.options().session, "A session file");
    line.add("compact", "Drop a session's cached activations; results stay", compactCommand,
             Uses::Session);
}

} // namespace headway::cli
