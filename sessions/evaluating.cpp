#include "sessions/evaluating.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/sources.h"
#include "core/eval/baselines.h"
#include "core/hub/model_files.h"
#include "core/steer/added_concepts.h"
#include "sessions/concepts.h"
#include "sessions/judging.h"
#include "sessions/measuring.h"
#include "sessions/method_runs.h"
#include "sessions/probing.h"
#include "sessions/question_choice.h"
#include "sessions/recording.h"
#include "sessions/split_job.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/sweeps.h"

#include <algorithm>

namespace headway {
namespace {

RunKind kindOf(EvaluationTask task) {
    constexpr std::array kinds{RunKind::Evaluate, RunKind::Drift, RunKind::Compare};
    return kinds.at(static_cast<std::size_t>(task));
}

/// These test how ITI chooses among the heads.
bool needsHeads(Method method) {
    return method == Method::RandomHeads || method == Method::AllHeads ||
           method == Method::PointWise;
}

/// The baseline first, and the others in the table's order.
std::vector<Method> methodsOf(const EvaluationRequest& request, Site site) {
    const bool drift = request.task == EvaluationTask::Drift;
    const bool hasConcept = request.setup.probeRun || !activeConcepts(request.steering).empty();
    const bool steers = hasConcept && (request.steering.enabled || request.sweepRun);
    const auto wanted = [&](Method method) {
        if (method == Method::Baseline || !request.methods.empty()) {
            return method == Method::Baseline || std::ranges::count(request.methods, method) > 0;
        }
        return (request.task == EvaluationTask::Compare &&
                (site == Site::Heads || !needsHeads(method))) ||
               (steers && (method == Method::Steered || (method == Method::Control && !drift)));
    };
    std::vector<Method> methods;
    std::ranges::copy_if(allMethods(), std::back_inserter(methods), wanted);
    if (methods.size() > 1 && !hasConcept) {
        throw InputError("Only the baseline can be scored without a probe run.", "Probe first.");
    }
    if (site == Site::Residual && std::ranges::any_of(methods, needsHeads)) {
        throw InputError("The methods random-heads, all-heads and point-wise test the choice of "
                         "heads, and the probe run is of the residual stream.",
                         "Leave them out, or probe with --site heads.");
    }
    if (drift && methods.back() > Method::Control) {
        throw InputError("Drift alone is measured only for steering and its control.",
                         "Compare the methods on questions, which gives their drift too.");
    }
    return methods;
}

/// Checks the request and fills it in, before any long work.
Materials prepare(Workbench& workbench, EvaluationRequest& request, const Progress& progress) {
    requireOneConcept(request, request.sweepRun.has_value());
    const std::optional<RunId> probed = request.setup.probeRun;
    const ProbeRunPtr probes = probed ? workbench.probeRun(*probed) : nullptr;
    request.methods =
        methodsOf(request, steeredSite(workbench.database(), probes.get(), request.steering));
    request.generate = request.generate && request.task != EvaluationTask::Drift;
    request.judge =
        request.generate && request.judge != builtInJudge ? lastingSource(request.judge) : "";
    checkSettings(request, progress);

    Materials materials(workbench, request.setup, progress);
    if (request.sweepRun) {
        const SweepRequest swept = loadSweep(workbench.database(), *request.sweepRun)->request;
        request.steering = {.direction = swept.direction, .positions = swept.positions};
    } else {
        request.steering =
            request.steering.resolvedFor(probes ? probes->result.grid : materials.model->grid());
    }
    materials.framing.positions = request.steering.positions;
    return materials;
}

void noteOverBudget(const EvaluationRequest& request, Evaluation& evaluation) {
    const MethodResult* steered = evaluation.find(Method::Steered);
    if (!request.sweepRun || steered == nullptr) {
        return;
    }
    const std::optional<Sample> kl = sampleOf(evaluation.questions, *steered, Metric::Kl);
    if (kl && kl->statistic() > request.tuning.klBudget) {
        evaluation.notes.push_back(
            concat("KL is over the budget of ", request.tuning.klBudget,
                   ": the sweep measured directions from fewer questions, on other documents."));
    }
}

/// An evaluation that has read all that it needs.
struct EvaluationJob {
    EvaluationJob(Workbench& workbench, const EvaluationRequest& request, const Progress& progress)
        : run{.request = request}, materials(prepare(workbench, run.request, progress)) {
        Evaluation& evaluation = run.evaluation;
        run.quoteRequest();
        if (request.task != EvaluationTask::Drift) {
            data = chooseQuestions(materials, run.request, evaluation, progress);
            addedInSample = run.request.methods.size() > 1 &&
                            screenAddedConcepts(workbench, run.request, evaluation);
        }
        if (request.task == EvaluationTask::Compare && materials.probes &&
            materials.probes->result.site == Site::Residual) {
            evaluation.notes.emplace_back(
                "The steering is in the residual stream, so the methods that test the choice of "
                "heads are left out: random heads, all heads and point-wise.");
        }
        // A change of score means little without the drift that it cost.
        if (request.task == EvaluationTask::Drift || run.request.methods.size() > 1) {
            text.emplace(*materials.model, run.request.setup, driftDocuments, progress);
            evaluation.textTitle = text->title;
            evaluation.notes.insert(evaluation.notes.end(), text->notes.begin(), text->notes.end());
        }
    }

    void describe(RunRecord& record) const {
        materials.describe(record);
        if (run.request.task != EvaluationTask::Drift) {
            record.dataFingerprint = data.fingerprint();
        }
        record.request = toJsonText(run.request);
        record.seed = run.request.setup.seed;
    }

    void measure(Workbench& workbench, const Shard& shard, const Progress& progress) {
        Evaluation& evaluation = run.evaluation;
        const auto plans = planMethods(workbench, materials, run.request, evaluation, progress);
        if (addedInSample) {
            evaluation.fitting = Fitting::InSample;
        }
        runMethods(workbench, materials, run.request, data, plans, text ? &*text : nullptr,
                   evaluation, progress, shard);
        if (run.request.generate) {
            judgeAnswers(workbench, {run.request.judge, "", run.request.setup.model.compute},
                         evaluation, progress);
            applyOverrulings(workbench.database(), evaluation);
        }
    }

    EvaluationRun run;
    Materials materials;
    Dataset data;
    bool addedInSample = false;
    std::optional<GeneralText> text;
};

} // namespace

void requireOneConcept(const EvaluationRequest& request, bool swept) {
    const bool compares = request.task == EvaluationTask::Compare ||
                          std::ranges::any_of(request.methods, [](Method method) {
                              return method > Method::Control;
                          });
    if ((swept || compares) && !activeConcepts(request.steering).empty()) {
        throw InputError(concat(compares ? "The comparison of methods" : "A sweep's best setting",
                                " is about one concept, and further ones are switched on."),
                         "Leave the others out; or score them together, at strengths of your own.");
    }
}

void checkSettings(const EvaluationRequest& request, const Progress& progress) {
    validate(request.training);
    validate(request.tuning);
    if (request.maxTokens < 1 || request.shots < 1) {
        throw InputError("An answer needs at least one token, and few-shot at least one example.",
                         "Give numbers above 0.");
    }
    loadInstruction(request.setup.instruction);
    loadPrimer(request.setup.primer, {progress.onStep});
    if (request.generate && !request.judge.empty() && request.judge != builtInJudge) {
        // Its weights wait until the answers are written, but a wrong name should not.
        const ModelFiles files = ModelFiles::open(request.judge, "", progress);
        readSpec(files.fetch("config.json", progress), files.name());
    }
}

EvaluationRunPtr evaluate(Workbench& workbench, const EvaluationRequest& request,
                          const Progress& progress) {
    RunRecorder recorder(workbench.session(), kindOf(request.task));
    EvaluationJob job(workbench, request, progress);
    EvaluationRun& run = job.run;
    job.describe(recorder.record());
    recorder.announce();
    run.id = recorder.record().id;
    runRecorded(recorder, [&] {
        job.measure(workbench, {}, progress);
        noteOverBudget(run.request, run.evaluation);
        run.summary = summarise(run.evaluation);
        recorder.finish(RunStatus::Finished, run.summary.verdict, [&](Database& database, RunId) {
            storeEvaluation(database, run, job.data);
        });
    });
    return std::make_shared<EvaluationRun>(std::move(run));
}

SplitJob splitJob(Workbench& workbench, const EvaluationRequest& request,
                  const Progress& progress) {
    const auto job = std::make_shared<EvaluationJob>(workbench, request, progress);
    RunRecord record{.kind = kindOf(request.task)};
    job->describe(record);
    return {record,
            textsFingerprint(job->materials.framing,
                             job->text ? job->text->documents : std::vector<TokenIds>()),
            [&, job](const Shard& shard) { job->measure(workbench, shard, progress); }};
}

EvaluationRunPtr overrule(Workbench& workbench, const EvaluationRun& run, Method method,
                          std::size_t question, const Overruling& overruling) {
    const MethodResult* result = run.evaluation.find(method);
    if (result == nullptr || question >= result->answers.size()) {
        throw InputError("The run has no such written answer.",
                         "Evaluate with written answers, and choose one of those.");
    }
    storeOverruling(workbench.database(), run.evaluation.questions[question].text,
                    result->answers[question].text, overruling);
    EvaluationRun changed = run;
    applyOverrulings(workbench.database(), changed.evaluation);
    changed.summary = summarise(changed.evaluation);
    return std::make_shared<EvaluationRun>(std::move(changed));
}

} // namespace headway
