#include "sessions/embedding_snapshot.h"

#include "sessions/store/embeddings.h"
#include "sessions/store/runs.h"
#include "sessions/store/views.h"

namespace headway {
namespace {

constexpr const char* viewName = "embeddings";

} // namespace

EmbeddingSnapshot takeEmbeddingSnapshot(Workbench& workbench) {
    Database& database = workbench.database();
    EmbeddingSnapshot snapshot{
        loadViewState<EmbeddingView>(database, viewName).value_or(EmbeddingView())};
    EmbeddingView& view = snapshot.view;
    const std::optional<RunId> latest = latestEmbedRun(database);
    if (view.run && findRun(database, *view.run) && latest <= view.newestSeenRun) {
        snapshot.run = loadEmbedRun(database, *view.run);
    } else if (latest) {
        snapshot.run = loadEmbedRun(database, *latest);
        view.startOn(*snapshot.run);
    }
    return snapshot;
}

void rememberEmbeddingView(Workbench& workbench, EmbeddingView view) {
    view.newestSeenRun = latestEmbedRun(workbench.database()).value_or(0);
    storeViewState(workbench.session(), viewName, view);
}

} // namespace headway
