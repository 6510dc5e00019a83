#include "sessions/merging.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "core/base/warn_once.h"
#include "core/data/messages.h"
#include "sessions/ablation.h"
#include "sessions/auditing.h"
#include "sessions/bias_scoring.h"
#include "sessions/evaluating.h"
#include "sessions/probing.h"
#include "sessions/relocation.h"
#include "sessions/request_json.h"
#include "sessions/shard_files.h"
#include "sessions/store/activations.h"
#include "sessions/store/caches.h"
#include "sessions/store/runs.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/vectors.h"
#include "sessions/sweeping.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

using AnyRun = decltype(MergedJob::run);

/// Calls `use` with the request of a job of that kind.
auto withRequest(RunKind kind, const Json& request, const auto& use) {
    const std::string text = dumpJson(request);
    switch (kind) {
    case RunKind::Probe:
        return use(fromJsonText<ProbeRequest>(text));
    case RunKind::Sweep:
        return use(fromJsonText<SweepRequest>(text));
    case RunKind::Evaluate:
    case RunKind::Drift:
    case RunKind::Compare:
        return use(fromJsonText<EvaluationRequest>(text));
    case RunKind::Bias:
        return use(fromJsonText<BiasRequest>(text));
    case RunKind::Audit:
        return use(fromJsonText<AuditRequest>(text));
    default:
        throw InputError(concat("This Headway merges no job of the kind ", nameOf(kind), "."),
                         "Merge with the Headway that ran the shards.");
    }
}

class Merger {
public:
    Merger(Workbench& workbench, const MergeRequest& request, const Progress& progress)
        : m_workbench(workbench), m_request(request), m_progress(withoutRepeatedWarnings(progress)),
          m_shards(completeShards(request.sources, progress)), m_job(m_shards.front().job),
          m_first(m_shards.front().file, IfMissing::Refuse) {}

    MergedJob merge() {
        gather();
        const std::int64_t gathered = countMeasurements(m_workbench.database());
        MergedJob merged{repeat(m_job), static_cast<int>(m_shards.size())};
        merged.measuredAgain = countMeasurements(m_workbench.database()) - gathered;
        if (merged.measuredAgain > 0) {
            m_progress.warn(concat(
                "The merge made ", counted(merged.measuredAgain, "measurement"),
                " that no shard had. The result is right, but came slower. A shard may have failed "
                "at a part, or have rounded its steering otherwise on another kind of processor."));
        }
        return merged;
    }

private:
    /// As the run had it, but for what the merge was told.
    Json requestOf(const RunRecord& run) const {
        return relocated(
            parseJson(run.request, "A shard's request"),
            {.model = run.model == m_job.model ? m_request.model : "",
             .threads = m_request.threads > 0 ? std::optional(m_request.threads) : std::nullopt});
    }

    void requireUnchanged(const RunRecord& now, const RunRecord& then, bool sameTexts) const {
        if (now.modelFingerprint != then.modelFingerprint) {
            throw InputError(
                concat("The files of ", now.model, " are not those that the shards ran on."),
                "Give the place of that model with --model, or run the shards again.");
        }
        if (now.dataFingerprint != then.dataFingerprint || !sameTexts) {
            throw InputError(concat("The data, primer or general text of the ", nameOf(then.kind),
                                    " run has changed since the shards ran."),
                             "Put back the files that they read, or run the shards again.");
        }
    }

    /// Reads the job's inputs again, as the first shard did.
    SplitJob checkedJob() {
        // Every kind of request names its model alike.
        if (m_request.model.empty() &&
            fromJsonText<GenerateRequest>(m_job.request).model.isMissingFolder()) {
            throw InputError(
                concat("Merging needs the shards' model, which is no longer at ", m_job.model, "."),
                "Give its place with --model, or merge where the shards ran.");
        }
        m_workbench.open(m_shards.front().file, IfMissing::Refuse);
        SplitJob job = withRequest(m_job.kind, requestOf(m_job), [&](const auto& request) {
            return splitJob(m_workbench, request, m_progress);
        });
        requireUnchanged(job.record, m_job, job.texts == m_shards.front().texts);
        // It holds the model.
        job.work = nullptr;
        return job;
    }

    Activations joinedActivations(const SplitJob& job) const {
        Activations whole = Activations::withShape(job.activationsShape);
        const std::int64_t rows = job.activationsShape.at(1);
        for (const ShardFile& file : m_shards) {
            const Shard& shard = file.shard;
            Shape shape = job.activationsShape;
            shape[1] = shard.rowCount(rows);
            if (shape[1] == 0) {
                continue;
            }
            Activations part = Activations::withShape(shape);
            const SessionFile session(file.file, IfMissing::Refuse);
            if (!loadActivations(session.database(), partKey(job.activationsKey, shard), part)) {
                throw InputError(concat("The activations of ", file.title(),
                                        " are gone, as after `headway compact`."),
                                 "Run that shard again.");
            }
            for (std::int64_t row = 0; row < shape[1]; ++row) {
                m_progress.step({"Joining the activations", shard.firstRow(rows) + row, rows});
                whole.setRow(shard.firstRow(rows) + row, part.row(row).values);
            }
        }
        return whole;
    }

    /// Opens the session, and fills its caches from the shards'.
    void gather() {
        const SplitJob job = checkedJob();
        const auto joined =
            job.activationsKey.empty() ? std::nullopt : std::optional(joinedActivations(job));
        m_workbench.open(m_request.session, IfMissing::Create);
        Database& database = m_workbench.database();
        if (joined) {
            if (!hasActivations(database, job.activationsKey)) {
                storeActivations(database, job.activationsKey, *joined);
            }
            return;
        }
        std::set<Path> copied;
        for (const ShardFile& file : m_shards) {
            m_progress.step({"Gathering the shards", file.shard.index, file.shard.count});
            if (copied.insert(file.file).second &&
                !std::filesystem::equivalent(file.file, m_request.session)) {
                const SessionFile session(file.file, IfMissing::Refuse);
                copyActivations(session.database(), database);
                copyMeasurements(session.database(), database);
            }
        }
    }

    /// Runs one of the first shard's jobs whole, in the session.
    AnyRun repeat(const RunRecord& run) {
        Json request = requestOf(run);
        // Oldest first, so that the latest probe run is the same as in the shard.
        std::map<RunId, RunId> ownIds;
        for (const Json::json_pointer& place : placesOfRuns(request)) {
            ownIds[request[place].get<RunId>()] = 0;
        }
        // An evaluation says so if its setting may have been picked from the latest sweep.
        if (request.contains("sweep_run") && request["probe_run"].is_number()) {
            if (const auto swept = latestSweep(
                    m_first.database(), request["probe_run"].get<RunId>(), RunStatus::Finished)) {
                ownIds[*swept] = 0;
            }
        }
        for (auto& [theirs, own] : ownIds) {
            own = counterpartOf(requireRun(m_first.database(), theirs));
        }
        for (const Json::json_pointer& place : placesOfRuns(request)) {
            request[place] = ownIds.at(request[place].get<RunId>());
        }
        return withRequest(run.kind, request, [&](const auto& typed) { return runWhole(typed); });
    }

    /// The session's run that is the same as the first shard's. It is made if there is none.
    RunId counterpartOf(const RunRecord& run) {
        Database& database = m_workbench.database();
        const RunIdentity identity = identityOf(m_first.database(), run);
        std::vector<RunRecord> runs = listRuns(database);
        std::ranges::reverse(runs);
        for (const RunRecord& own : runs) {
            if (own.kind == run.kind && own.status == RunStatus::Finished &&
                identityOf(database, own) == identity) {
                return own.id;
            }
        }
        if (run.kind == RunKind::Vector) {
            return copyVector(run);
        }
        const RunId id = std::visit([](const auto& made) { return made->id; }, repeat(run));
        requireUnchanged(requireRun(database, id), run, true);
        return id;
    }

    RunId copyVector(const RunRecord& run) {
        RunRecorder recorder(m_workbench.session(), RunKind::Vector);
        recorder.record() = run;
        recorder.record().id = 0;
        Database& from = m_first.database();
        return recorder.finish(run.status, run.summary, [&](Database& database, RunId id) {
            storeVector(database, id, loadConcept(from, run.id).name, loadVector(from, run.id));
        });
    }

    AnyRun runWhole(const ProbeRequest& request) { return probe(m_workbench, request, m_progress); }
    AnyRun runWhole(const SweepRequest& request) { return sweep(m_workbench, request, m_progress); }
    AnyRun runWhole(const EvaluationRequest& request) {
        return evaluate(m_workbench, request, m_progress);
    }
    AnyRun runWhole(const BiasRequest& request) {
        return scoreBias(m_workbench, request, m_progress);
    }
    AnyRun runWhole(const AuditRequest& request) {
        for (const Variant& variant :
             request.ablation ? variantsOf(request, m_progress) : std::vector<Variant>()) {
            if (!variant.isTrained()) {
                m_progress.warn(concat("No shard left a model in ", variant.training.out,
                                       ", so the merge trains it."));
            }
        }
        return std::make_shared<const AuditRun>(runAudit(m_workbench, request, {}, m_progress));
    }

    Workbench& m_workbench;
    const MergeRequest& m_request;
    Progress m_progress;
    std::vector<ShardFile> m_shards;
    RunRecord m_job;
    SessionFile m_first;
};

} // namespace

MergedJob mergeShards(Workbench& workbench, const MergeRequest& request, const Progress& progress) {
    return Merger(workbench, request, progress).merge();
}

} // namespace headway
