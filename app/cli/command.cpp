#include "app/cli/command.h"

#include "app/cli/concept_flags.h"
#include "app/cli/steering_source.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/temporary_files.h"
#include "core/hub/model_list.h"
#include "core/model/encoder_model.h"
#include "core/steer/site_steering.h"
#include "sessions/request_json.h"
#include "sessions/split_job.h"
#include "sessions/store/audits.h"
#include "sessions/store/baselines.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/trainings.h"

namespace headway::cli {
namespace {

/// The latest probe run's, else the latest finished run's.
std::optional<ModelChoice> sessionModel(Workbench& workbench) {
    if (const ProbeRunPtr run = workbench.latestProbeRun()) {
        return run->request.model;
    }
    // An audit's parts are later runs than itself, and have its other models.
    if (latestAudit(workbench.database())) {
        if (const AuditRun audit = requireAudit(workbench.database(), {});
            isNewestWork(workbench.database(), audit)) {
            return audit.request.model;
        }
    }
    // So are those of an audit's shard.
    if (const auto shards = listShards(workbench.database());
        !shards.empty() && shards.back().job.kind == RunKind::Audit) {
        return fromJsonText<GenerateRequest>(shards.back().job.request).model;
    }
    std::optional<ModelChoice> latest;
    for (const RunRecord& run : listRuns(workbench.database())) {
        if (run.status != RunStatus::Finished) {
            continue;
        }
        // Every kind of request that has one model names it alike.
        if (ModelChoice model = fromJsonText<GenerateRequest>(run.request).model;
            !model.name.empty()) {
            latest = std::move(model);
        }
    }
    return latest;
}

} // namespace

Context::Context(Options parsed) : options(std::move(parsed)) {
    if (!options.shard.empty() && options.session.empty()) {
        throw InputError("A shard keeps its work in a session, and none was given.",
                         "Add --session FILE, with a file of its own for each shard.");
    }
    for (const std::string& flag : options.ignored) {
        progress().warn(flag + " has no effect on this command.");
    }
}

Context::~Context() {
    std::error_code absent;
    std::filesystem::remove(scratchFile, absent);
}

void Context::openGivenSession(IfMissing ifMissing) {
    if (options.session.empty()) {
        throw InputError("This command works on a session, and none was given.",
                         "Add --session FILE.");
    }
    openSession(ifMissing);
}

void Context::openLastingSession() {
    if (!options.session.empty()) {
        openSession(IfMissing::Create);
        return;
    }
    progress().warn("Without --session, nothing is recorded and a stopped run cannot resume.");
    scratchFile = claimTemporaryFile(userCacheFolder() / "headway", "scratch.headway");
    workbench.open(scratchFile, IfMissing::Create);
}

void Context::openSession(IfMissing ifMissing) {
    if (!options.session.empty()) {
        // Vectors alone need no earlier run.
        const bool startsAfresh = !steersLatestRun(options) && options.concepts.empty();
        workbench.open(options.session, startsAfresh ? IfMissing::Create : ifMissing);
    }
    importVectorFlags(*this);
}

ModelChoice Context::model() {
    const ProbeRunPtr named = namedProbeRun(*this);
    ModelChoice choice =
        named ? named->request.model : sessionModel(workbench).value_or(ModelChoice{defaultModel});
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

ModelChoice Context::encoder() {
    ModelChoice choice = model();
    if (options.model.empty() && (choice.name == defaultModel || choice.isMissingFolder() ||
                                  !isEncoder(choice, progress()))) {
        choice = {defaultEncoder, options.revision, choice.compute};
    }
    return choice;
}

void Context::warnOfTrainedModel(const ModelChoice& used, const std::string& flag) {
    Database& database = workbench.database();
    const RunId training = latestTraining(database).value_or(0);
    const RunId id = std::max(training, latestBaseline(database).value_or(0));
    if (id == 0 || !options.model.empty() || findRun(database, id)->status != RunStatus::Finished) {
        return;
    }
    const std::string out = id == training ? loadTraining(database, id).request.out
                                           : loadBaseline(database, id).request.out;
    if (out != used.name) {
        progress().warn(concat("This reads ", used.name, ", not the model that run ", id,
                               id == training ? " trained" : " made", ". For that one, add ", flag,
                               " ", out, "."));
    }
}

Steering Context::steering() const {
    Steering result{.alpha = options.alpha.value_or(defaultAlpha),
                    .direction = options.direction.value_or(DirectionKind::MassMean),
                    .positions = options.positions,
                    .added = addedConcepts(*this)};
    if (options.heads) {
        const std::optional<RunId> probed =
            namesProbeRun(options) ? options.run : latestProbeRun(workbench.database());
        chooseAt(probed ? probedSite(workbench.database(), *probed) : Site::Heads, result,
                 *options.heads);
    }
    if (!steersLatestRun(options)) {
        result.alpha = 0;
    }
    return result;
}

Tuning Context::tuning(Tuning stored) const {
    return {options.benefit.value_or(stored.benefit), options.klBudget.value_or(stored.klBudget)};
}

SweepRunPtr Context::requireSweep(std::optional<RunStatus> preferred) {
    const RunId probes = workbench.requireProbeRun()->id;
    std::optional<RunId> id = options.run;
    if (!id && preferred) {
        id = latestSweep(workbench.database(), probes, preferred);
    }
    id = id ? id : latestSweep(workbench.database(), probes);
    if (!id) {
        throw InputError("The session's latest probe run has no sweep.",
                         "Run `headway sweep` with this --session first.");
    }
    return loadSweep(workbench.database(), *id);
}

} // namespace headway::cli
