#include "sessions/bias_snapshot.h"

#include "sessions/store/bias.h"
#include "sessions/store/runs.h"
#include "sessions/store/views.h"

namespace headway {
namespace {

constexpr const char* viewName = "benchmarks";

} // namespace

BiasSnapshot takeBiasSnapshot(Workbench& workbench) {
    Database& database = workbench.database();
    const auto left = loadViewState<BiasControls>(database, viewName);
    const std::optional<RunId> latest = latestBiasRun(database);
    if (latest && (!left || *latest > left->newestSeenRun)) {
        const BiasRunPtr run = loadBiasRun(database, *latest);
        return {run->request, run};
    }
    if (!left) {
        return {};
    }
    // The run may have been deleted with SQL.
    const auto shown =
        left->shownRun && findRun(database, *left->shownRun) ? left->shownRun : latest;
    return {left->request, shown ? loadBiasRun(database, *shown) : nullptr};
}

void rememberBiasView(Workbench& workbench, const BiasRequest& controls,
                      std::optional<RunId> shown) {
    storeViewState(workbench.session(), viewName,
                   BiasControls{controls, shown, latestBiasRun(workbench.database()).value_or(0)});
}

} // namespace headway
