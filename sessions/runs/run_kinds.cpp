#include "sessions/runs/run_kinds.h"

#include "core/base/shell.h"
#include "sessions/auditing.h"
#include "sessions/baselines.h"
#include "sessions/bias_scoring.h"
#include "sessions/downstream.h"
#include "sessions/embedding.h"
#include "sessions/evaluating.h"
#include "sessions/generating.h"
#include "sessions/head_mapping.h"
#include "sessions/probing.h"
#include "sessions/request_json.h"
#include "sessions/runs/debias_commands.h"
#include "sessions/runs/steering_commands.h"
#include "sessions/split_job.h"
#include "sessions/store/generations.h"
#include "sessions/store/run_labels.h"
#include "sessions/store/run_owners.h"
#include "sessions/sweeping.h"
#include "sessions/training.h"

#include <map>

namespace headway {
namespace {

/// A stored run on its way to being run again.
struct Repetition {
    Workbench& workbench;
    RunId id;
    std::string json;
    const Progress& progress;

    template <typename Request>
    Request request() const {
        return fromJsonText<Request>(json);
    }
};

/// With the changes of steering that were made while it was written, each at its token.
RunId repeatAnswer(const Repetition& again) {
    const std::vector<SteeringChange> changes =
        loadGeneration(again.workbench.database(), again.id).changes;
    AnswerHooks hooks{.control = std::make_shared<AnswerControl>()};
    hooks.onAnswers = [&](const GenerationRun& partial) {
        for (const SteeringChange& change : changes) {
            if (change.position == std::ssize(partial.answers.steered.tokens)) {
                hooks.control->steer(change.steering);
            }
        }
    };
    const RunId id =
        generate(again.workbench, again.request<GenerateRequest>(), again.progress, hooks).id;
    if (id == 0) {
        throw Error("The answers were written again, but could not be recorded.",
                    "Save the session where it can be written, and repeat the run there.");
    }
    return id;
}

CommandWords shardWords(Database& database, const RunRecord& run);

struct KindRow {
    /// Null if repeating makes no sense; `instead` then says what to do.
    RunId (*repeat)(const Repetition&) = nullptr;
    CommandWords (*command)(Database&, const RunRecord&) = nullptr;
    RunOutcome (*outcome)(Database&, RunId) = nullptr;
    const char* instead = "Run its command again.";
};

KindRow rowOf(RunKind kind) {
    using R = const Repetition&;
    constexpr KindRow evaluation{
        [](R r) { return evaluate(r.workbench, r.request<EvaluationRequest>(), r.progress)->id; },
        evaluationWords, evaluationOutcome};
    static const std::map<RunKind, KindRow> rows{
        {RunKind::Probe,
         {[](R r) { return probe(r.workbench, r.request<ProbeRequest>(), r.progress)->id; },
          probeWords, probeOutcome}},
        {RunKind::Generate, {repeatAnswer, generateWords, answerOutcome}},
        {RunKind::Evaluate, evaluation},
        {RunKind::Drift, evaluation},
        {RunKind::Compare, evaluation},
        {RunKind::Sweep,
         {[](R r) { return sweep(r.workbench, r.request<SweepRequest>(), r.progress)->id; },
          sweepWords, sweepOutcome}},
        {RunKind::Map,
         {[](R r) { return mapHeads(r.workbench, r.request<HeadMapRequest>(), r.progress)->id; },
          headMapWords, headMapOutcome}},
        {RunKind::Train,
         {[](R r) { return train(r.workbench, r.request<TrainRequest>(), {}, r.progress).id; },
          trainWords, trainingOutcome}},
        {RunKind::Bias,
         {[](R r) { return scoreBias(r.workbench, r.request<BiasRequest>(), r.progress)->id; },
          biasWords, biasOutcome}},
        {RunKind::Embed,
         {[](R r) { return embed(r.workbench, r.request<EmbedRequest>(), r.progress)->id; },
          embedWords, embeddingOutcome}},
        {RunKind::Downstream,
         {[](R r) {
              return assess(r.workbench, r.request<DownstreamRequest>(), {}, r.progress).id;
          },
          downstreamWords, downstreamOutcome}},
        {RunKind::Baseline,
         {[](R r) {
              return makeBaseline(r.workbench, r.request<BaselineRequest>(), r.progress).id;
          },
          baselineWords, baselineOutcome}},
        {RunKind::Audit,
         {[](R r) { return runAudit(r.workbench, r.request<AuditRequest>(), {}, r.progress).id; },
          auditWords, auditOutcome}},
        {RunKind::Vector,
         {.command = vectorWords,
          .instead =
              "The session holds the vector already. If its file has changed, import that."}},
        {RunKind::Shard,
         {.command = shardWords,
          .instead = "Run its command line again, or repeat the run that merged the shards."}},
    };
    const auto row = rows.find(kind);
    return row == rows.end() ? KindRow() : row->second;
}

CommandWords wordsOf(Database& database, const RunRecord& run) {
    if (const KindRow row = rowOf(run.kind); row.command != nullptr) {
        return row.command(database, run);
    }
    CommandWords unknown("");
    unknown.requireThat(false);
    return unknown;
}

CommandWords shardWords(Database& database, const RunRecord& run) {
    const std::vector<ShardRun> shards = listShards(database);
    const auto own =
        std::ranges::find(shards, run.id, [](const ShardRun& shard) { return shard.job.id; });
    // `job` is the shard's own record, with the kind and the request of the whole job.
    const ShardRun& shard = shards.at(own - shards.begin());
    CommandWords words = wordsOf(database, shard.job);
    words.addAlways("--shard", shard.shard.name());
    return words;
}

} // namespace

bool canRepeat(RunKind kind) {
    return rowOf(kind).repeat != nullptr;
}

RunId repeatRun(Workbench& workbench, RunId id, const Relocation& relocation,
                const Progress& progress) {
    const RunRecord run = requireListedRun(workbench.database(), id);
    const KindRow row = rowOf(run.kind);
    if (row.repeat == nullptr) {
        throw InputError(
            concat("Run ", id, " is a ", nameOf(run.kind), ", which cannot be repeated."),
            row.instead);
    }
    if (runsHere(workbench.database(), run)) {
        throw InputError(concat("Run ", id, " is still running."), "Wait until it has ended.");
    }
    const Json request = relocated(parseJson(run.request, "A request in the session"), relocation);
    const RunId again = row.repeat({workbench, id, dumpJson(request), progress});
    const RunRecord repeated = requireListedRun(workbench.database(), again);
    for (const auto& [what, fingerprint] : {std::pair("model", &RunRecord::modelFingerprint),
                                            std::pair("data", &RunRecord::dataFingerprint)}) {
        if (!(run.*fingerprint).empty() && run.*fingerprint != repeated.*fingerprint) {
            progress.warn(concat("The ", what, " of run ", again, " is not that of run ", id,
                                 ", so their results may differ."));
        }
    }
    return again;
}

std::string commandLineOf(const SessionFile& session, const RunRecord& run) {
    CommandWords words = wordsOf(session.database(), run);
    if (!words.exact()) {
        words = CommandWords(concat("rerun ", run.id));
    }
    words.add("--session", session.path().string());
    return "headway " + shellLine(words.words());
}

RunOutcome outcomeOf(Database& database, const RunRecord& run) {
    const KindRow row = rowOf(run.kind);
    RunOutcome outcome =
        run.hasResults() && row.outcome != nullptr ? row.outcome(database, run.id) : RunOutcome();
    outcome.insert(outcome.begin(), {"Summary", run.summary});
    return outcome;
}

} // namespace headway
