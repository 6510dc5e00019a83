#include "app/cli/command.h"

#include "app/cli/bias_reports.h"
#include "app/cli/commands/audit.h"
#include "app/cli/commands/downstream.h"
#include "app/cli/common_flags.h"
#include "core/base/names.h"
#include "core/data/messages.h"
#include "core/eval/tables.h"
#include "sessions/export_guard.h"
#include "sessions/exporting.h"
#include "sessions/store/baselines.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/runs.h"

#include <algorithm>

namespace headway::cli {
namespace {

ProbeRunPtr runToExport(Context& context) {
    context.openSession(IfMissing::Refuse);
    return context.workbench.requireProbeRun();
}

ResultTable sweepTableOf(Context& context) {
    const SweepRunPtr run = context.requireSweep();
    return sweepTable(run->sweep, context.tuning(run->request.tuning));
}

/// The latest that scored questions, else the latest of drift alone.
std::optional<RunId> evaluationToExport(Database& database) {
    std::optional<RunId> latest;
    for (const RunRecord& run : listRuns(database)) {
        if (run.hasResults() && (run.kind == RunKind::Evaluate || run.kind == RunKind::Compare)) {
            latest = run.id;
        }
    }
    return latest ? latest : latestEvaluation(database);
}

ResultTable evaluationTableOf(Context& context) {
    const Options& options = context.options;
    const auto id = options.run ? options.run : evaluationToExport(context.workbench.database());
    if (!id) {
        throw InputError("The session has no finished evaluation.",
                         "Run `headway eval` or `headway compare` with this --session first.");
    }
    const EvaluationRunPtr run = loadEvaluation(context.workbench.database(), *id);
    const Evaluation& evaluation = run->evaluation;
    const Method method = options.method.value_or(mainMethod(evaluation));
    if (evaluation.find(method) == nullptr) {
        throw InputError(concat("Run ", *id, " did not score ", nameOf(method), "."),
                         "Choose another --method or --run.");
    }
    if (options.table == "methods") {
        return methodsTable(evaluation, run->summary);
    }
    if (options.table == "differences") {
        return differencesTable(evaluation, run->summary, options.method);
    }
    return options.table == "questions" ? questionsTable(evaluation, method)
                                        : categoriesTable(evaluation, method, options.metric);
}

ResultTable baselineTableOf(Context& context) {
    Database& database = context.workbench.database();
    const auto id = context.options.run ? context.options.run : latestBaseline(database);
    if (!id) {
        throw InputError("The session has no run of Sent-Debias or INLP.",
                         "Run `headway baseline` with this --session first.");
    }
    return loadBaseline(database, *id).findings.table();
}

ResultTable tableOf(Context& context) {
    const std::string& name = context.options.table;
    if (name.starts_with("audit")) {
        return auditTableOf(context);
    }
    if (name == "baseline") {
        return baselineTableOf(context);
    }
    if (std::ranges::count(biasTableNames(), name) > 0) {
        return biasTableOf(context);
    }
    if (std::ranges::count(downstreamTableNames(), name) > 0) {
        return downstreamTableOf(context);
    }
    return name == "sweep" ? sweepTableOf(context) : evaluationTableOf(context);
}

} // namespace

Report exportTableCommand(Context& context) {
    const Options& options = context.options;
    context.openGivenSession(IfMissing::Refuse);
    requireNotASource(context.workbench, options.out);
    const ResultTable table = tableOf(context);
    if (table.rows.empty()) {
        throw InputError(
            concat("That run has nothing for the table of ", options.table, "."),
            "Choose another --run, --method or --metric; `headway runs` lists the runs.");
    }
    saveTable(table, options.out);
    return {{{"out", options.out}, {"rows", table.rows.size()}},
            concat("Wrote ", counted(std::ssize(table.rows), "row"), " to ", options.out, " (",
                   oneLine(table.title, 200), ")", "\n")};
}

Report exportProbesCommand(Context& context) {
    const ProbeRunPtr run = runToExport(context);
    const std::string& out = context.options.out;
    exportProbes(context.workbench, *run, context.model(), out, context.progress());
    return {{{"out", out}, {"run", run->id}, {"rows", run->split.size()}},
            concat("Wrote the activations of ", run->split.size(), " rows to ", out, "\n")};
}

// In figures.cpp.
void addFigureCommands(CommandLine& line);

void addExportCommands(CommandLine& line) {
    Options& options = line.options();
    line.addGroup("export", "Write a session's latest results");
    addOut(line.add("export probes", "Activations, labels, groups and splits", exportProbesCommand,
                    Uses::Session | Uses::Model),
           options, "The .safetensors file");

    addFigureCommands(line);

    Flags table = line.add("export table", "A table of an evaluation, a sweep or bias scores",
                           exportTableCommand, Uses::Session);
    std::vector<std::string> tables = biasTableNames();
    tables.insert(tables.begin(), {"methods", "differences", "categories", "questions", "sweep"});
    std::ranges::copy(downstreamTableNames(), std::back_inserter(tables));
    tables.insert(tables.end(), {"baseline", "audit", "audit-models"});
    table.add("name", options.table, "Which one").required().oneOf(tables);
    addOut(table, options, "The .csv, .md or .tex file");
    table.add("--run", options.run, "(default: the latest)");
    table.addChoice<Method>("--method", options.method, "The one beside the baseline");
    table.addChoice<Metric>("--metric", options.metric, "Of the categories (default: mc1)");
    addTuningFlags(table, options);
}

} // namespace headway::cli
