#include "app/cli/command.h"

#include "core/hub/model_list.h"
#include "sessions/request_json.h"
#include "sessions/store/runs.h"

namespace headway::cli {
namespace {

/// The latest probe run's, else the latest finished run's.
std::optional<ModelChoice> sessionModel(Workbench& workbench) {
    if (const ProbeRunPtr run = workbench.latestProbeRun()) {
        return run->request.model;
    }
    std::optional<ModelChoice> latest;
    for (const RunRecord& run : listRuns(workbench.database())) {
        if (run.kind == RunKind::Generate && run.status == RunStatus::Finished) {
            latest = fromJsonText<GenerateRequest>(run.request).model;
        }
    }
    return latest;
}

} // namespace

Context::Context(Options parsed) : options(std::move(parsed)) {
    for (const std::string& flag : options.ignored) {
        progress().warn(flag + " has no effect on this command.");
    }
}

void Context::openSession(IfMissing ifMissing) {
    if (!options.session.empty()) {
        workbench.open(options.session, ifMissing);
    }
}

ModelChoice Context::model() {
    ModelChoice choice = sessionModel(workbench).value_or(ModelChoice{defaultModel});
    // Naming the session's own model keeps its commit, so that its probes stay valid.
    if (!options.model.empty() && options.model != choice.name) {
        choice = {options.model};
    }
    if (!options.revision.empty()) {
        choice.revision = options.revision;
    }
    choice.compute = options.compute;
    return choice;
}

Steering Context::steering() const {
    Steering result{.alpha = options.alpha.value_or(defaultAlpha),
                    .direction = options.direction.value_or(DirectionKind::MassMean),
                    .positions = options.positions};
    if (options.heads) {
        result.chooseHeads(*options.heads);
    }
    return result;
}

} // namespace headway::cli
