#pragma once

#include "app/cli/command_line.h"

namespace headway::cli {

/// Adds to `export figure` the flags of the embeddings figure, and returns what draws it.
Command addEmbeddingsFigure(Flags figure, Options& options);

} // namespace headway::cli
