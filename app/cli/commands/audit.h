#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"

// What `export` and `merge` need of audits.

namespace headway {
struct AuditRun;
} // namespace headway

namespace headway::cli {

Report reportOn(const AuditRun& run);

/// `audit` or `audit-models`, of --run or the latest audit.
ResultTable auditTableOf(Context& context);

} // namespace headway::cli
