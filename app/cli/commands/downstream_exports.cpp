#include "app/cli/commands/downstream.h"

#include "sessions/downstream_reports.h"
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

} // namespace headway::cli
