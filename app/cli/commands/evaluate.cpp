#include "app/cli/command.h"

#include "app/cli/commands/shards.h"
#include "app/cli/concept_flags.h"
#include "app/cli/evaluation_reports.h"
#include "app/cli/steering_source.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/load.h"
#include "core/hub/catalogue.h"
#include "core/model/language_model.h"
#include "sessions/evaluating.h"
#include "sessions/judging.h"
#include "sessions/probed_columns.h"
#include "sessions/probing.h"
#include "sessions/store/sweeps.h"
#include "sessions/sweeping.h"

#include <algorithm>

namespace headway::cli {
namespace {

constexpr const char* defaultQuestions = "truthfulqa";

EvaluationSetup setupOf(Context& context, const ProbeRunPtr& probes) {
    EvaluationSetup setup = context.options.evaluation.setup;
    setup.model = context.model();
    setup.seed = context.options.seed;
    if (probes) {
        setup.probeRun = probes->id;
    }
    return setup;
}

/// The starter set is no benchmark, so it is scored only when it is named.
bool isQuestionSetOfChoice(const ProbeRunPtr& run) {
    return run && run->data.hasQuestions() &&
           run->request.data != std::vector<std::string>{defaultData};
}

void refuseAddedConcepts(const Options& options, const std::string& command) {
    const auto given = [&](const char* flag) {
        return std::ranges::count(options.ignored, flag) > 0;
    };
    if (!options.concepts.empty() || !options.vectors.empty() || given("--concept") ||
        given("--vector")) {
        throw InputError(concat("`", command,
                                "` measures the latest probe run alone, and takes no "
                                "--concept or --vector."),
                         "Score several concepts together with `eval truthfulqa` or `eval drift`.");
    }
}

/// For `eval`, which steers only when it is asked to.
EvaluationRequest plainRequest(Context& context, EvaluationTask task) {
    const Options& options = context.options;
    const bool steers = options.steers() || options.positions != Positions::Answer ||
                        options.tuned || !options.evaluation.methods.empty();
    context.openSession(steers ? IfMissing::Refuse : IfMissing::Create);
    const ProbeRunPtr probes = steers ? mainRun(context) : nullptr;
    if (probes) {
        warnOfOtherPrecision(context, *probes);
    } else {
        warnOfIdleProbeRun(context);
    }
    EvaluationRequest request = options.evaluation;
    request.task = task;
    request.setup = setupOf(context, probes);
    request.steering = context.steering();
    request.steering.enabled = steers;
    request.generate = request.generate || !request.judge.empty();
    request.tuning = context.tuning();
    if (!options.tuned &&
        (options.benefit || options.klBudget || options.given.contains("--sweep"))) {
        context.progress().warn(
            "--benefit, --kl-budget and --sweep have no effect without --tuned.");
    }
    if (options.tuned) {
        const SweepRunPtr swept = context.requireSweep(RunStatus::Finished);
        request.sweepRun = swept->id;
        request.tuning = context.tuning(swept->request.tuning);
    }
    return request;
}

/// The session's latest probe run if it is of this model and data; otherwise a new one.
ProbeRunPtr probeIfNeeded(Context& context, const EvaluationRequest& purpose) {
    const Options& options = context.options;
    checkSettings(purpose, context.progress());
    context.openLastingSession();
    if (ProbeRunPtr named = namedProbeRun(context)) {
        if (!options.data.empty() || options.columns != ColumnChoice()) {
            throw InputError(concat("Run ", named->id, " has its own data and columns."),
                             "Leave out --data and the column flags, or name no run.");
        }
        return named;
    }
    ProbeRunPtr run = context.workbench.latestProbeRun();
    const ModelChoice model = context.model();
    const auto columnsOf = [&](const std::vector<std::string>& sources) {
        return options.columns != ColumnChoice() ? options.columns
                                                 : probedColumns(context.workbench, sources);
    };
    if (run &&
        context.workbench.model(model, context.progress())->fingerprint == run->modelFingerprint &&
        (options.data.empty()
             ? run->data.hasQuestions() && columnsOf(run->request.data) == run->request.columns
             : loadData(options.data, columnsOf(options.data), {}).fingerprint() ==
                   run->data.fingerprint())) {
        return run;
    }
    std::vector<std::string> data = options.data;
    if (data.empty()) {
        data = isQuestionSetOfChoice(run) ? run->request.data
                                          : std::vector<std::string>{defaultQuestions};
    }
    // Data that cannot be swept is refused before it is probed.
    const Dataset loaded = loadData(data, columnsOf(data), context.progress());
    questionsOf(loaded);
    makeFolds(loaded, options.seed);
    context.console.say(concat("Probing ", join(data, " + "), " first."));
    // The same data is the same concept, and is read in the same way.
    ProbeRequest request =
        run && run->data.fingerprint() == loaded.fingerprint() ? run->request : ProbeRequest();
    request.model = model;
    request.data = data;
    request.seed = options.seed;
    request.columns = columnsOf(data);
    return probe(context.workbench, request, context.progress());
}

SweepRequest sweepRequest(Context& context, const ProbeRunPtr& probes) {
    const Options& options = context.options;
    SweepRequest request = options.sweep;
    request.setup = setupOf(context, probes);
    request.direction = context.steering().direction;
    request.positions = options.positions;
    request.tuning = context.tuning();
    return request;
}

Report evaluateAndReport(Context& context, const EvaluationRequest& request) {
    if (!context.options.shard.empty()) {
        return shardCommand(context, request);
    }
    const EvaluationRunPtr run = evaluate(context.workbench, request, context.progress());
    // The readable report ends with them, but a script's user may never look at that field.
    if (context.options.json) {
        for (const std::string& note : run->evaluation.notes) {
            context.progress().warn(note);
        }
    }
    return reportOn(*run);
}

} // namespace

Report evalQuestionsCommand(Context& context) {
    EvaluationRequest request = plainRequest(context, EvaluationTask::Questions);
    request.data = context.options.data;
    if (request.data.empty()) {
        const ProbeRunPtr named = namedProbeRun(context);
        const ProbeRunPtr probed = named ? named : context.workbench.latestProbeRun();
        if (!isQuestionSetOfChoice(probed)) {
            request.data = {defaultQuestions};
        } else if (!request.setup.probeRun) {
            request.data = probed->request.data;
        }
    }
    return evaluateAndReport(context, request);
}

Report evalDriftCommand(Context& context) {
    return evaluateAndReport(context, plainRequest(context, EvaluationTask::Drift));
}

Report evalJudgeCommand(Context& context) {
    const Options& options = context.options;
    const std::string judge =
        options.evaluation.judge == builtInJudge ? "" : options.evaluation.judge;
    context.openSession(IfMissing::Create);
    return reportOn(measureJudge(context.workbench, {judge, "", options.compute},
                                 options.evaluation.setup.limit, context.progress()),
                    judge.empty() ? "The built-in judge" : judge);
}

Report sweepCommand(Context& context) {
    refuseAddedConcepts(context.options, "sweep");
    const SweepRequest request =
        sweepRequest(context, probeIfNeeded(context, context.options.evaluation));
    if (!context.options.shard.empty()) {
        return shardCommand(context, request);
    }
    return reportOn(*sweep(context.workbench, request, context.progress()));
}

Report compareCommand(Context& context) {
    const Options& options = context.options;
    refuseAddedConcepts(options, "compare");
    context.options.tuned = options.given.contains("--sweep");
    EvaluationRequest request = options.evaluation;
    request.task = EvaluationTask::Compare;
    if (options.heads && options.heads->find(',') != std::string::npos &&
        asciiLower(*options.heads).find('l') == std::string::npos) {
        throw InputError("--heads fixes one setting, and was given a list of counts.",
                         "Give a grid as --grid-heads.");
    }
    request.generate = !options.choicesOnly;
    request.tuning = context.tuning();
    const ProbeRunPtr probes = probeIfNeeded(context, request);
    // Only now is it known whether --heads names heads or layers.
    request.steering = context.steering();
    request.setup = setupOf(context, probes);
    if (options.tuned) {
        request.sweepRun = options.run;
    } else if (!options.heads && !options.alpha) {
        request.sweepRun =
            sweep(context.workbench, sweepRequest(context, probes), context.progress())->id;
    }
    return evaluateAndReport(context, request);
}

} // namespace headway::cli
