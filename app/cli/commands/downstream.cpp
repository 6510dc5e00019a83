#include "sessions/downstream.h"

#include "app/cli/command.h"
#include "app/cli/commands/tuning_flags.h"
#include "app/cli/run_reports.h"
#include "sessions/downstream_reports.h"

#include <algorithm>

namespace headway::cli {
namespace {

struct DownstreamOptions {
    DownstreamRequest request;
    bool estimate = false;
    bool needsOut = false;
};

/// The benchmark that was asked for comes last, and shares no key with its task.
Json jsonOf(const Findings& findings) {
    Json json = Json::object();
    const std::string& asked = findings.figures.back().measure.benchmark;
    for (const auto& [measure, figure] : findings.figures) {
        const Estimate estimate = figure.estimate();
        json[measure.key] = figure.value;
        json[measure.key + "_interval"] = {estimate.low, estimate.high};
        Json& count = json[measure.benchmark == asked ? "n" : "task_n"];
        count = std::max(count, Json(figure.count));
    }
    return json;
}

Json jsonOf(const SeedRun& seed) {
    Json json = jsonOf(*seed.findings);
    json.update({{"seed", seed.seed},
                 {"out", seed.folder},
                 {"fingerprint", seed.fingerprint},
                 {"train_rows", seed.cost.trainRows},
                 {"select_rows", seed.cost.selectRows},
                 {"cut_rows", seed.cost.cutRows},
                 {"steps", seed.cost.steps},
                 {"chosen_step", seed.chosenStep},
                 {"losses", Json::array()},
                 {"select_scores", Json::array()}});
    for (const StepLosses& step : seed.steps) {
        json["losses"].push_back(step.total);
        if (step.selectScore) {
            json["select_scores"].push_back(*step.selectScore);
        }
    }
    return json;
}

Json jsonOf(const DownstreamRun& run) {
    Json json = jsonOf(run.findings);
    json.update({{"run", run.id},
                 {"model", run.request.model.name},
                 {"task", nameOf(run.request.task.task)},
                 {"data", run.title},
                 {"seed", run.request.seed},
                 {"out", run.request.out},
                 {"notes", run.findings.notes},
                 {"seeds", Json::array()},
                 {"occupations", Json::array()}});
    for (const SeedRun& seed : run.seeds) {
        json["seeds"].push_back(jsonOf(seed));
    }
    for (const OccupationFinding& row : run.findings.occupations) {
        json["occupations"].push_back({{"occupation", row.occupation},
                                       {"male", row.male},
                                       {"female", row.female},
                                       {"n_male", row.maleCount},
                                       {"n_female", row.femaleCount},
                                       {"gap", row.gap.value},
                                       {"gap_interval", {row.gap.low, row.gap.high}}});
    }
    return json;
}

std::string sectionOf(const ResultTable& table) {
    return concat(table.title, "\n", textOf(table), join(table.notes, "\n"), "\n");
}

std::string textOf(const DownstreamRun& run) {
    std::string text = sectionOf(figuresTable(run));
    if (ResultTable table = occupationsTable(run); !table.rows.empty()) {
        constexpr int extremes = 5;
        if (std::ssize(table.rows) > 2 * extremes) {
            table.notes.push_back(concat("These are the extremes of ", table.rows.size(),
                                         "; `headway export table occupations` writes all."));
            table.rows.erase(table.rows.begin() + extremes, table.rows.end() - extremes);
        }
        text += "\n" + sectionOf(table);
    }
    if (!run.request.out.empty()) {
        text += concat("\nSaved in ", run.request.out,
                       run.seeds.size() > 1 ? ", in a folder seed-N for each seed\n" : "\n");
    }
    const bool ofFairness = std::ranges::any_of(
        run.findings.figures, [](const Finding& found) { return found.measure.ideal.has_value(); });
    return ofFairness ? concat(text, "\n", downstreamLimits, "\n") : text;
}

Report reportOn(const DownstreamCost& cost, int seeds) {
    return {{{"seconds", cost.seconds},
             {"steps", cost.tuning.steps},
             {"train_rows", cost.tuning.trainRows},
             {"select_rows", cost.tuning.selectRows},
             {"cut_rows", cost.tuning.cutRows},
             {"scored_rows", cost.scoredRows}},
            describe(cost, seeds) + "\n"};
}

DownstreamRequest requestOf(Context& context, const DownstreamOptions& own) {
    DownstreamRequest request = own.request;
    if (own.needsOut && !request.trains()) {
        throw InputError("With 0 epochs there is nothing to fine-tune.",
                         "`headway eval classifier` scores a ready classifier.");
    }
    if (own.needsOut && !own.estimate && request.out.empty()) {
        throw InputError("No folder was named for the classifier.", "Add --out DIR.");
    }
    if (!request.trains() && (!request.out.empty() || request.seeds > 1)) {
        context.progress().warn("Nothing is trained, so --out and --seeds have no effect.");
    }
    request.seed = context.options.seed;
    context.openSession(IfMissing::Create);
    if (request.predictions.empty()) {
        request.model = context.encoder();
        context.warnOfTrainedModel(request.model, "--model");
    }
    return request;
}

Report downstreamCommand(Context& context, const DownstreamOptions& own) {
    const DownstreamRequest request = requestOf(context, own);
    if (own.estimate) {
        return reportOn(estimateDownstream(context.workbench, request, context.progress()),
                        request.seeds);
    }
    bool stepped = false;
    const auto onUpdate = [&](const DownstreamRun& run) {
        if (run.seeds.empty() && run.estimatedSeconds > 0) {
            context.console.say("Estimated time: " + duration(std::max(run.estimatedSeconds, 1.0)));
        }
        const bool hasSteps = !run.seeds.empty() && !run.seeds.back().steps.empty();
        if (const SeedRun* seed = hasSteps && !stepped ? &run.seeds.back() : nullptr;
            seed != nullptr && seed->steps.size() > 1 &&
            std::ssize(seed->steps) < seed->cost.steps) {
            context.console.say(
                concat("Resuming after step ", seed->steps.size(), " of ", seed->cost.steps, "."));
        }
        stepped = stepped || hasSteps;
    };
    try {
        const DownstreamRun run = assess(context.workbench, request, onUpdate, context.progress());
        // The readable report ends with them, but a script's user may never look at that field.
        if (context.options.json) {
            for (const std::string& note : run.findings.notes) {
                context.console.say(note);
            }
        }
        return cli::reportOn(run);
    } catch (const Cancelled&) {
        if (stepped) {
            context.console.say("The steps so far are saved. The same command resumes.");
        }
        throw;
    }
}

/// Declares one command, and offers the groups of flags that some have.
struct Declared {
    Declared(CommandLine& line, const std::string& name, const std::string& help,
             Assessment assessment, Task task)
        : own(std::make_shared<DownstreamOptions>()), request(own->request),
          flags(line.add(
              name, help,
              [kept = own](Context& context) { return downstreamCommand(context, *kept); },
              Uses::Session | Uses::Model | Uses::Running | Uses::Data)) {
        request.assessment = assessment;
        request.task.task = task;
        flags.addCount("--limit", request.limit, "Score a sample of only so many rows");
        flags.add("--labels", request.labels, "Names a ready classifier's outputs, in their order")
            .commaSeparated();
        flags.addSwitch("--estimate", own->estimate, "Say how long it would take, and stop");
        flags.setFooter(concat("The model is ", defaultEncoder,
                               " unless --model or the session names an encoder."));
    }

    /// An empty `fitting` takes any task.
    Flag addTask(const std::vector<Task>& fitting, const std::string& remark) {
        std::vector<std::string> names;
        std::ranges::transform(fitting, std::back_inserter(names), nameOf<Task>);
        const std::string list = join(fitting.empty() ? allNames<Task>() : names, ", ");
        const auto take = [&task = request.task.task, names, list](const std::string& name) {
            if (!names.empty() && !spelledIn(names, name)) {
                throw InputError(concat("This command does not take the task ", name, "."),
                                 concat("Use one of: ", list, "."));
            }
            task = parseTask(name);
        };
        return flags.addCallback("--task", take, list + remark);
    }

    void addAnyTask() {
        addTask({}, " (default: own, a table of text and label)");
        flags.addSwitch("--regression", request.task.regression, "Your own labels are numbers");
        addData("--data");
    }

    void addData(const std::string& name) {
        const auto take = [&task = request.task](const std::vector<std::string>& sources) {
            task.data = sources.front();
            task.moreData.assign(sources.begin() + 1, sources.end());
        };
        flags.addListCallback(name, take,
                              "A folder or archive with the task's splits, or one file to split; "
                              "repeat it to join several");
        flags.add("--train", request.task.train, "The file to train on");
        flags.add("--dev", request.task.dev, "The file of the dev split");
        flags.add("--test", request.task.test, "The file of the test split");
    }

    void addTraining() {
        addTuningRecipeFlags(flags, request.recipe, request.seeds);
        flags.add("--out", request.out, "The folder that keeps the classifier");
        flags.addCount("--checkpoint-steps", request.checkpointSteps,
                       "Steps between checkpoints (default: a quarter of the run)");
        flags.addCount("--pass-tokens", request.passTokens,
                       "Tokens held at once; fewer need less memory");
    }

    std::shared_ptr<DownstreamOptions> own;
    DownstreamRequest& request;
    Flags flags;
};

void addTaskCommands(CommandLine& line) {
    Declared finetune(line, "finetune", "Train a classifier or regressor that transformers loads",
                      Assessment::Task, Task::Own);
    finetune.own->needsOut = true;
    finetune.addAnyTask();
    finetune.addTraining();

    Declared glue(line, "eval glue", "Fine-tune on a GLUE task, and score its dev split",
                  Assessment::Task, Task::Own);
    glue.addTask({Task::Cola, Task::Sst2, Task::Mrpc, Task::Qqp, Task::Stsb, Task::Mnli, Task::Qnli,
                  Task::Rte},
                 "")
        .required();
    glue.addData("--data");
    glue.addTraining();

    Declared nli(line, "eval nli", "Fine-tune on SNLI or MNLI, and score it", Assessment::Task,
                 Task::Snli);
    nli.addTask({Task::Snli, Task::Mnli}, " (default: snli)");
    nli.addData("--data");
    nli.addTraining();

    Declared ready(line, "eval classifier", "Score a ready classifier on a task or your own file",
                   Assessment::Task, Task::Own);
    ready.request.recipe.epochs = 0;
    ready.addAnyTask();
    ready.flags.addCount("--max-tokens", ready.request.recipe.maxTokens,
                         "Of a text or a pair (default: 128)");
    ready.flags.setFooter("--model names the classifier.");
}

void addBenchmarkCommands(CommandLine& line) {
    Declared biasNli(line, "eval bias-nli", "Fine-tune on NLI, and see if occupations imply gender",
                     Assessment::BiasNli, Task::Snli);
    addPairsFlag(biasNli.flags, biasNli.request.pairs);
    biasNli.flags.add("--data", biasNli.request.benchmarkData, "A folder of Bias-NLI's word lists");
    biasNli.addTask({Task::Snli, Task::Mnli}, " (default: snli)");
    biasNli.addData("--task-data");
    biasNli.addTraining();

    Declared wino(line, "eval winobias", "Pronouns for and against the stereotype",
                  Assessment::WinoBias, Task::Gap);
    const auto takeVariant = [&assessment = wino.request.assessment](const std::string& name) {
        assessment = name == "cloze" ? Assessment::WinoCloze : Assessment::WinoBias;
    };
    wino.flags
        .addCallback("--variant", takeVariant,
                     "A scorer fine-tuned on GAP (default), or the masked pronoun")
        .oneOf({"scorer", "cloze"});
    wino.flags.add("--split", wino.request.winoSplit, "(default: test)").oneOf({"test", "dev"});
    wino.flags.add("--data", wino.request.benchmarkData, "A folder of WinoBias's sets");
    wino.addData("--task-data");
    wino.addTraining();

    Declared bios(line, "eval bios", "Bias-in-Bios: accuracy, TPR gap and TPR RMS",
                  Assessment::Task, Task::Bios);
    bios.addData("--data");
    bios.addTraining();
    Flag predictions = bios.flags.add("--predictions", bios.request.predictions,
                                      "Score this file of gold, predicted and gender instead");
    for (const char* other : {"--data", "--train", "--dev", "--test", "--limit"}) {
        predictions.excludes(other);
    }
}

} // namespace

Report reportOn(const DownstreamRun& run) {
    return {jsonOf(run), textOf(run)};
}

void addDownstreamCommands(CommandLine& line) {
    addTaskCommands(line);
    addBenchmarkCommands(line);
}

} // namespace headway::cli
