#include "sessions/store/runs.h"
#include "app/cli/run_reports.h"
#include "core/data/messages.h"
#include "sessions/runs/comparing.h"
#include "sessions/runs/run_kinds.h"
#include "sessions/store/deletion.h"
#include "sessions/store/run_labels.h"

#include <algorithm>

namespace headway::cli {
namespace {

struct RunOptions {
    RunId id = 0;
    RunId other = 0;
    std::vector<RunId> ids;
    std::string text;
    bool withDependents = false;
};

Database& sessionOf(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    return context.workbench.database();
}

Report rerunCommand(Context& context, const RunOptions& own) {
    const Options& options = context.options;
    Database& database = sessionOf(context);
    for (const char* flag : {"--revision", "--dtype", "--seed", "--data", "--heads", "--alpha",
                             "--direction", "--positions"}) {
        if (options.given.contains(flag)) {
            throw InputError(concat("A repeat keeps the run's own ", flag, "."),
                             concat("`headway run command ", own.id,
                                    "` prints its command line, for you to change."));
        }
    }
    const Relocation relocation{
        options.model, options.given.contains("--device") ? options.compute.device : "",
        options.given.contains("--threads") ? std::optional(options.compute.threads)
                                            : std::nullopt};
    const RunId id = repeatRun(context.workbench, own.id, relocation, context.progress());
    Report report = reportOnStored(context.workbench, requireListedRun(database, id));
    report.json["repeats"] = own.id;
    context.console.say(concat("Run ", id, " repeats run ", own.id, "."));
    return report;
}

Json jsonOf(const ResultTable& table) {
    Json rows = Json::array();
    for (const std::vector<TableCell>& cells : table.rows) {
        Json values = Json::array();
        for (const TableCell& cell : std::span(cells).subspan(1)) {
            values.push_back(cell.text.empty() ? Json() : Json(cell.text));
        }
        rows.push_back({{"name", cells.front().text}, {"values", values}});
    }
    return rows;
}

Report reportOn(const RunComparison& comparison) {
    std::string text;
    for (const ResultTable* table : {&comparison.settings, &comparison.results}) {
        text += concat(text.empty() ? "" : "\n", table->title, "\n",
                       table->rows.empty() ? "" : textOf(*table), join(table->notes, "\n"),
                       table->notes.empty() ? "" : "\n");
    }
    return {{{"settings", jsonOf(comparison.settings)}, {"results", jsonOf(comparison.results)}},
            text};
}

Report showCommand(Context& context, const RunOptions& own) {
    Database& database = sessionOf(context);
    const RunRecord run = requireListedRun(database, own.id);
    Report report = reportOn(compareRuns(database, {own.id}));
    report.json.update(recordJson(run));
    report.text = concat(run.note, run.note.empty() ? "" : "\n\n", report.text);
    return report;
}

Report compareRunsCommand(Context& context, const RunOptions& own) {
    Report report = reportOn(compareRuns(sessionOf(context), {own.id, own.other}));
    report.json["runs"] = {own.id, own.other};
    return report;
}

Report commandLineCommand(Context& context, const RunOptions& own) {
    const RunRecord run = requireListedRun(sessionOf(context), own.id);
    const std::string line = commandLineOf(context.workbench.session(), run);
    return {{{"run", run.id}, {"command", line}}, line + "\n"};
}

Report nameCommand(Context& context, const RunOptions& own) {
    nameRun(sessionOf(context), own.id, own.text);
    const RunRecord run = requireListedRun(context.workbench.database(), own.id);
    return {
        recordJson(run),
        concat("Run ", run.id, run.name.empty() ? " has no name" : " is named ", run.name, ".\n")};
}

Report noteCommand(Context& context, const RunOptions& own) {
    annotateRun(sessionOf(context), own.id, own.text);
    return {recordJson(requireListedRun(context.workbench.database(), own.id)),
            concat("Run ", own.id, own.text.empty() ? " has no note.\n" : " has the note.\n")};
}

Report deleteCommand(Context& context, const RunOptions& own) {
    Database& database = sessionOf(context);
    const RunDeletion plan = planDeletion(database, own.ids);
    const std::string consequences = plan.consequences();
    if (!consequences.empty() && !own.withDependents) {
        throw InputError("Nothing was deleted. " + consequences,
                         "Add --with-dependents to delete those too.");
    }
    const std::vector<RunId> ids = plan.ids();
    const std::int64_t bytes = deleteRuns(database, ids);
    Json presets = Json::array();
    std::ranges::transform(plan.presets, std::back_inserter(presets), &SteeringPreset::name);
    return {{{"deleted", ids}, {"presets", presets}, {"freed_bytes", bytes}},
            concat("Deleted ", counted(std::ssize(ids), "run"),
                   presets.empty() ? "" : " and " + counted(std::ssize(presets), "preset"),
                   ", which freed ", byteSize(bytes), ".\n")};
}

} // namespace

Report runsCommand(Context& context) {
    context.openGivenSession(IfMissing::Create);
    const std::vector<RunRecord> records = listRuns(context.workbench.database());
    Json runs = Json::array();
    std::vector<std::vector<std::string>> rows{
        {"Run", "Kind", "Status", "Started", "Took", "Model", "Result"}};
    for (const RunRecord& run : records) {
        runs.push_back(recordJson(run));
        rows.push_back({concat(run.id), nameOf(run.kind), nameOf(run.status), run.started,
                        duration(run.seconds), oneLine(run.model),
                        (run.name.empty() ? "" : "[" + oneLine(run.name, 40) + "] ") +
                            oneLine(run.summary, 80)});
    }
    return {{{"runs", runs}}, runs.empty() ? "The session has no runs yet.\n" : alignColumns(rows)};
}

void addRunCommands(CommandLine& line) {
    const auto own = std::make_shared<RunOptions>();
    const auto add = [&](const char* name, const char* help, auto command, unsigned uses) {
        return line.add(
            name, help, [own, command](Context& context) { return command(context, *own); }, uses);
    };
    const auto addForOne = [&](const char* name, const char* help, auto command,
                               unsigned uses = Uses::Session) {
        Flags flags = add(name, help, command, uses);
        flags.add("id", own->id, "The run, as `headway runs` numbers it").required();
        return flags;
    };
    line.add("runs", "List a session's runs", runsCommand, Uses::Session);
    addForOne("rerun", "Repeat a run with its own settings", rerunCommand,
              Uses::Session | Uses::Model | Uses::Running)
        .setFooter("--model is for a model that has moved. What the session has measured, and "
                   "what an output folder holds, is reused.");

    line.addGroup("run", "Show, name, annotate, compare or delete a session's runs");
    addForOne("run show", "A run's settings and results", showCommand);
    addForOne("run command", "The command line that asks for the same", commandLineCommand);
    addForOne("run name", "Name a run", nameCommand)
        .add("name", own->text, "An empty one removes the name")
        .required();
    addForOne("run note", "Annotate a run", noteCommand)
        .add("note", own->text, "It replaces the last; an empty one removes it")
        .required();
    addForOne("run compare", "Two runs' differing settings, and their results", compareRunsCommand)
        .add("other", own->other, "The run to set beside it")
        .required();
    Flags deleting =
        add("run delete", "Delete runs, and give their space back", deleteCommand, Uses::Session);
    deleting.add("ids", own->ids, "The runs").required();
    deleting.addSwitch("--with-dependents", own->withDependents,
                       "Also delete the runs and presets that rest on them");
}

} // namespace headway::cli
