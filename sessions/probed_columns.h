#pragma once

#include "sessions/workbench.h"

namespace headway {

/// How the session's latest finished probe run of these sources read them. Empty if it has none.
ColumnChoice probedColumns(const Workbench& workbench, const std::vector<std::string>& sources);

} // namespace headway
