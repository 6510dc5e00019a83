#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"

// What `export` needs of audits.

namespace headway::cli {

/// `audit` or `audit-models`, of --run or the latest audit.
ResultTable auditTableOf(Context& context);

} // namespace headway::cli
