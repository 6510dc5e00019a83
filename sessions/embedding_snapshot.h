#pragma once

#include "sessions/embedding_run.h"
#include "sessions/workbench.h"

namespace headway {

/// What the Embeddings view shows of a session. Reading it needs no model and no network.
struct EmbeddingSnapshot {
    EmbeddingView view;
    EmbedRunPtr run; ///< Null if there is none to show.
};

/// The view as the window left it, or on the latest run if that is newer.
EmbeddingSnapshot takeEmbeddingSnapshot(Workbench& workbench);
/// Does nothing if the session cannot be written.
void rememberEmbeddingView(Workbench& workbench, EmbeddingView view);

} // namespace headway
