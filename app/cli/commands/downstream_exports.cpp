#include "app/cli/commands/downstream.h"

#include "app/cli/window_program.h"
#include "sessions/downstream_reports.h"
#include "sessions/exporting.h"
#include "sessions/store/downstream.h"

namespace headway::cli {

std::vector<std::string> downstreamTableNames() {
    return {"downstream", "occupations", "predictions"};
}

ResultTable downstreamTableOf(Context& context) {
    const Options& options = context.options;
    const bool byOccupation = options.table == "occupations";
    const DownstreamRun run =
        requireDownstream(context.workbench.database(), options.run,
                          byOccupation ? DownstreamWith::Occupations : DownstreamWith::Figures);
    if (byOccupation) {
        return occupationsTable(run);
    }
    return options.table == "predictions" ? predictionsTable(run) : figuresTable(run);
}

Report occupationsFigureCommand(Context& context) {
    const std::string& out = context.options.out;
    context.openGivenSession(IfMissing::Refuse);
    requireNotTheSession(context.workbench, out);
    const RunId id =
        requireDownstream(context.workbench.database(), {}, DownstreamWith::Occupations).id;
    drawFigures(context.workbench.session().path(), {{"occupations", out}}, {});
    return {{{"out", out}, {"run", id}}, concat("Wrote the occupations to ", out, "\n")};
}

} // namespace headway::cli
