#pragma once

#include "sessions/embedding_run.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Its terms and its spaces. Their vectors are stored already.
void storeEmbedRun(Database& database, RunId id, const EmbedRun& run);
/// Throws InputError unless it is a finished embed run.
EmbedRunPtr loadEmbedRun(Database& database, RunId id);
std::optional<RunId> latestEmbedRun(Database& database);

/// Completes the comparison of a run that has its request, spaces and terms.
void loadComparison(Database& database, EmbedRun& run);
/// Adds the blends of the run's first and last models that hold all its terms.
void loadBlends(Database& database, EmbedRun& run);

} // namespace headway
