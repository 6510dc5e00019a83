#pragma once

#include "app/cli/command_line.h"
#include "sessions/embedding_run.h"

namespace headway::cli {

/// --map, --layer and --hide.
void addMapFlags(Flags flags, EmbeddingView& view);

} // namespace headway::cli
