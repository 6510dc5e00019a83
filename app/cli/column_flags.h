#pragma once

#include "app/cli/command_line.h"

namespace headway::cli {

/// The flags that say how to read a table of labelled data.
void addColumnFlags(Flags flags, ColumnChoice& columns);

} // namespace headway::cli
