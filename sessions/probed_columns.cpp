#include "sessions/probed_columns.h"

#include "core/data/sources.h"
#include "sessions/request_json.h"
#include "sessions/store/runs.h"

namespace headway {

ColumnChoice probedColumns(const Workbench& workbench, const std::vector<std::string>& sources) {
    const std::vector<std::string> lasting = lastingSources(sources);
    ColumnChoice columns;
    for (const RunRecord& run : listRuns(workbench.database())) {
        if (run.kind == RunKind::Probe && run.status == RunStatus::Finished) {
            const auto request = fromJsonText<ProbeRequest>(run.request);
            columns = request.data == lasting ? request.columns : columns;
        }
    }
    return columns;
}

} // namespace headway
