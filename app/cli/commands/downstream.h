#pragma once

#include "app/cli/command.h"
#include "core/export/result_table.h"

namespace headway::cli {

/// For `export table`: "downstream", "occupations" and "predictions".
std::vector<std::string> downstreamTableNames();
ResultTable downstreamTableOf(Context& context);

} // namespace headway::cli
