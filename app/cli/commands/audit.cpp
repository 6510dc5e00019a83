#include "app/cli/commands/audit.h"

#include "app/cli/commands/mabel.h"
#include "app/cli/commands/shards.h"
#include "app/cli/commands/tuning_flags.h"
#include "core/downstream/audit_reports.h"
#include "sessions/audit_plan.h"
#include "sessions/auditing.h"
#include "sessions/store/audits.h"

#include <algorithm>

namespace headway::cli {
namespace {

struct AuditOptions {
    AuditRequest request;
    std::vector<std::string> versus;
    bool estimate = false;
    /// Of an ablation.
    std::function<TrainRequest(const Context&)> training;
};

Json jsonOf(const AuditFigure& figure) {
    const auto fieldsOf = [](const Estimate& estimate) {
        return Json{{"value", estimate.value}, {"low", estimate.low}, {"high", estimate.high}};
    };
    Json json = fieldsOf(figure.estimate);
    json["n"] = figure.estimate.count;
    if (figure.change) {
        json["change"] = fieldsOf(*figure.change);
        json["change"].update({{"detectable", figure.detectable}, {"reading", figure.reading()}});
    }
    return json;
}

Report reportOnCost(const AuditCost& cost) {
    Json parts = Json::array();
    std::vector<std::vector<std::string>> rows{{"Part", "Model", "Time"}};
    for (const auto& [model, benchmark, seconds] : cost.parts) {
        parts.push_back({{"model", model}, {"benchmark", benchmark}, {"seconds", seconds}});
        rows.push_back({benchmark, oneLine(model), duration(seconds)});
    }
    return {{{"seconds", cost.seconds()}, {"parts", parts}, {"notes", cost.notes}},
            concat(alignColumns(rows), "\n", join(cost.notes, "\n"), "\n\n",
                   describeAuditCost(cost.seconds(), cost.parts.size()), "\n")};
}

Report auditCommand(Context& context, const AuditOptions& own) {
    const Options& options = context.options;
    AuditRequest request = own.request;
    if (request.ablation) {
        request.ablation->training = own.training(context);
    }
    context.openSession(IfMissing::Create);
    request.model = context.encoder();
    request.seed = options.seed;
    for (const std::string& name : own.versus) {
        request.versus.push_back({name});
    }
    if (own.estimate) {
        return reportOnCost(estimateAudit(context.workbench, request, context.progress()));
    }
    if (!options.shard.empty()) {
        return shardCommand(context, request);
    }
    if (options.session.empty()) {
        context.progress().warn("Without --session, nothing is recorded, and a run that is stopped "
                                "has to score everything again.");
    }
    bool started = false;
    const auto onUpdate = [&](const AuditRun& run) {
        if (!std::exchange(started, true)) {
            context.console.say(describeAuditCost(run.estimatedSeconds, run.parts));
        }
    };
    try {
        return reportOn(runAudit(context.workbench, request, onUpdate, context.progress()));
    } catch (const Cancelled&) {
        if (started && !options.session.empty()) {
            context.console.say("The results so far are saved. The same command resumes.");
        }
        throw;
    }
}

std::vector<AuditBenchmark> benchmarksNamed(const std::string& name) {
    if (asciiLower(trimmed(name)) != "glue") {
        return {parseAuditBenchmark(name)};
    }
    std::vector<AuditBenchmark> glue;
    for (const std::string& task : allNames<Task>()) {
        if (isGlue(parseName<Task>(task))) {
            glue.push_back(parseAuditBenchmark(task));
        }
    }
    return glue;
}

/// `prefix` goes before the flags that a training has too.
void addAuditFlags(Flags flags, AuditOptions& own, const std::string& prefix) {
    AuditRequest& request = own.request;
    const auto choose = [&request](const std::vector<std::string>& names) {
        for (const std::string& name : names) {
            std::ranges::copy(benchmarksNamed(name), std::back_inserter(request.benchmarks));
        }
    };
    flags
        .addListCallback("--benchmarks", choose,
                         concat("Of ", join(allNames<AuditBenchmark>(), ", "),
                                "; glue is all from cola on (default: ",
                                request.ablation ? "the first three" : "all that have data", ")"))
        .commaSeparated();
    flags.add("--" + prefix + "data", request.data,
              "NAME=PATH for one benchmark or task, or a folder with the data of several; may be "
              "repeated");
    flags.add("--rows", request.rows,
              "Rows to fine-tune on, as in 2000,snli=10000,gap=1000; 0 is all (default: 0)");
    flags.add("--" + prefix + "limit", request.limit, "Rows or items to score, written likewise");
    addScheduleFlags(flags, request.recipe, request.seeds, prefix);
    addPairsFlag(flags, request.pairs);
    flags.add("--keep", request.keep, "A folder that keeps the classifiers, and may hold some");
    flags.addSwitch("--estimate", own.estimate, "Only say how long it would take")
        .excludes("--shard");
}

void addAblateCommand(CommandLine& line) {
    const auto own = std::make_shared<AuditOptions>();
    Ablation& ablation = own->request.ablation.emplace();
    Flags flags = line.add(
        "ablate", "Train MABEL's variants, each with one thing changed, and audit them",
        [own](Context& context) { return auditCommand(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Data | Uses::Alpha | Uses::Shards);
    const auto choose = [&ablation](const std::vector<std::string>& names) {
        ablation.studies.resize(names.size());
        std::ranges::transform(names, ablation.studies.begin(), parseName<Study>);
    };
    flags.addListCallback("--studies", choose, "(default: all three)")
        .commaSeparated()
        .oneOf(allNames<Study>());
    flags.addCount("--batches", ablation.batches, "Of the batch study (default: 16,64,128)")
        .commaSeparated();
    own->training = addMabelFlags(flags, line.options());
    addAuditFlags(flags, *own, "tune-");
    flags.setFooter(
        "Each variant is trained into VARIANT/model under --out, by the flags of `mabel "
        "train`. Those from --benchmarks on are the audit's. The same command resumes.");
}

} // namespace

Report reportOn(const AuditRun& run) {
    const Audit& audit = run.audit;
    Json models = Json::array();
    for (const auto& [label, name, fingerprint] : audit.models) {
        models.push_back({{"label", label},
                          {"model", name},
                          {"fingerprint", fingerprint},
                          {"figures", Json::object()},
                          {"omitted", Json::array()}});
    }
    for (const AuditFigure& figure : audit.figures) {
        models[figure.model]["figures"][metricName(figure.measure)] = jsonOf(figure);
    }
    for (const auto& [model, benchmark, reason, failed] : audit.omissions) {
        models[model]["omitted"].push_back(
            {{"benchmark", benchmark}, {"reason", reason}, {"failed", failed}});
    }
    Json metrics = Json::array();
    for (const Measure& measure : audit.measures()) {
        metrics.push_back({{"name", metricName(measure)},
                           {"label", measure.label},
                           {"group", measure.ideal ? "fairness" : "quality"},
                           {"ideal", measure.ideal ? Json(*measure.ideal) : Json()}});
    }
    const ResultTable table = auditTable(audit);
    return {{{"run", run.id},
             {"verdict", run.summary},
             {"failures", std::ranges::count(audit.omissions, true, &Omission::failed)},
             {"metrics", metrics},
             {"models", models},
             {"notes", table.notes}},
            concat(table.title, "\n\n", textOf(table), "\n", run.summary, "\n\n",
                   join(table.notes, "\n"), "\n")};
}

ResultTable auditTableOf(Context& context) {
    const AuditRun run = requireAudit(context.workbench.database(), context.options.run);
    ResultTable table =
        context.options.table == "audit" ? auditTable(run.audit) : auditModelsTable(run.audit);
    if (run.status != RunStatus::Finished) {
        table.notes.insert(table.notes.begin(), concat("Only ", run.partsDone, " of the audit's ",
                                                       run.parts, " parts are done."));
        context.progress().warn(table.notes.front());
    }
    return table;
}

void addAuditCommands(CommandLine& line) {
    const auto own = std::make_shared<AuditOptions>();
    Flags flags = line.add(
        "audit", "Set models' fairness against their quality, before and after fine-tuning",
        [own](Context& context) { return auditCommand(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Data | Uses::Shards);
    flags.add("--versus", own->versus, "Another model to set beside --model; may be repeated");
    addAuditFlags(flags, *own, "");
    flags.setFooter(
        "With a session, the same command resumes, and one more model costs one model.");
    addAblateCommand(line);
}

} // namespace headway::cli
