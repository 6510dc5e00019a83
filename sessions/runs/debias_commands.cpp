#include "sessions/runs/debias_commands.h"

#include "sessions/audit_run.h"
#include "sessions/baseline_run.h"
#include "sessions/bias_run.h"
#include "sessions/embedding_run.h"
#include "sessions/request_json.h"
#include "sessions/runs/steering_commands.h"

namespace headway {
namespace {

void addPairs(CommandWords& words, const PairChoice& pairs) {
    // --words takes a file, and the session holds only its text.
    words.requireThat(pairs.words.own.empty());
    words.addEach("--data", pairs.data);
    words.add("--positives", pairs.positives, Positives::Entailment);
    words.add("--words", pairs.words.list, BuiltInWords::Paper);
    words.addSwitch("--names", pairs.words.names);
    words.add("--limit", pairs.limit);
}

/// All but the model and the seed.
void addTraining(CommandWords& words, const TrainRequest& request) {
    const MabelRecipe usual;
    const MabelRecipe& recipe = request.recipe;
    words.add("--out", request.out);
    addPairs(words, request.pairs);
    words.add("--recipe", recipe.losses, usual.losses);
    words.addSwitch("--no-contrastive", !recipe.contrastive);
    words.addSwitch("--no-alignment", !recipe.alignment);
    words.addSwitch("--no-mlm", !recipe.mlm);
    words.addSwitch("--no-swaps", !recipe.swaps);
    words.add("--alpha", recipe.alpha, usual.alpha);
    words.add("--lambda", recipe.lambda, usual.lambda);
    words.add("--temperature", recipe.temperature, usual.temperature);
    words.add("--learning-rate", recipe.learningRate, usual.learningRate);
    words.add("--epochs", recipe.epochs, usual.epochs);
    words.add("--batch", recipe.batch, usual.batch);
    words.add("--max-tokens", recipe.maxTokens, usual.maxTokens);
    words.add("--max-steps", recipe.maxSteps);
    words.add("--checkpoint-steps", request.checkpointSteps);
    words.add("--pass-tokens", request.passTokens);
    words.addSwitch("--no-scores", !request.scores);
}

/// `prefix` starts the flags that a MABEL training has too.
void addSchedule(CommandWords& words, const TuningRecipe& recipe, int seeds,
                 const std::string& prefix) {
    const TuningRecipe usual;
    words.addSwitch("--frozen", recipe.frozen);
    words.add(prefix + "epochs", recipe.epochs, usual.epochs);
    words.add(prefix + "batch", recipe.batch, usual.batch);
    words.add(prefix + "learning-rate", recipe.learningRate);
    words.add("--warmup", recipe.warmup);
    words.add(prefix + "max-tokens", recipe.maxTokens, usual.maxTokens);
    words.add("--seeds", seeds, 1);
}

void addBiasNliPairs(CommandWords& words, std::int64_t pairs) {
    words.add("--pairs", pairs == 0 ? "all" : concat(pairs), concat(defaultBiasNliPairs));
}

void addTaskData(CommandWords& words, const std::string& flag, const TaskChoice& task) {
    if (!task.data.empty()) {
        words.addEach(flag, {task.data});
    }
    words.addEach(flag, task.moreData);
    words.add("--train", task.train);
    words.add("--dev", task.dev);
    words.add("--test", task.test);
}

CommandWords benchmarkWords(const DownstreamRequest& request) {
    const bool nli = request.assessment == Assessment::BiasNli;
    CommandWords words(nli ? "eval bias-nli" : "eval winobias");
    if (nli) {
        words.add("--task", request.task.task, Task::Snli);
        addBiasNliPairs(words, request.pairs);
    } else {
        words.add("--variant",
                  std::string(request.assessment == Assessment::WinoCloze ? "cloze" : ""));
        words.add("--split", request.winoSplit, "test");
    }
    words.add("--data", request.benchmarkData);
    addTaskData(words, "--task-data", request.task);
    return words;
}

std::string commandOfTask(const DownstreamRequest& request) {
    const Task task = request.task.task;
    if (task == Task::Bios) {
        return "eval bios";
    }
    if (task == Task::Snli) {
        return "eval nli";
    }
    if (isGlue(task)) {
        return "eval glue";
    }
    return request.trains() ? "finetune" : "eval classifier";
}

} // namespace

CommandWords trainWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<TrainRequest>(run.request);
    CommandWords words("mabel train");
    words.addModel(request.model, request.seed);
    addTraining(words, request);
    return words;
}

CommandWords baselineWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<BaselineRequest>(run.request);
    const ProjectionRecipe& recipe = request.recipe;
    CommandWords words("baseline " + nameOf(recipe.method));
    words.addModel(request.model, request.seed);
    words.add("--out", request.out);
    addPairs(words, request.pairs);
    words.addAlways(recipe.method == ProjectionMethod::Inlp ? "--rounds" : "--components",
                    recipe.directions());
    return words;
}

CommandWords biasWords(Database& /*database*/, const RunRecord& run) {
    auto request = fromJsonText<BiasRequest>(run.request);
    const BiasRequest usual;
    const bool alone = request.benchmarks.size() == 1;
    CommandWords words("eval " + (alone ? nameOf(request.benchmarks.front()) : "bias"));
    words.requireThat(alone || request.benchmarks == usual.benchmarks);
    words.addModel(request.model, request.seed);
    words.addVersus(request.versus, request.model);
    for (const Benchmark benchmark : request.benchmarks) {
        words.addEach(alone ? "--data" : "--" + nameOf(benchmark), request.dataOf(benchmark));
    }
    words.add("--bias-type", request.biasType, usual.biasType);
    words.add("--scoring", request.scoring, usual.scoring);
    words.add("--limit", request.limit);
    if (request.probeRun || !conceptTexts(request.steering).empty()) {
        words.requireThat(request.steering.enabled);
        addSteering(words, request.probeRun, request.steering);
    }
    return words;
}

CommandWords embedWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<EmbedRequest>(run.request);
    CommandWords words("embed");
    const ModelChoice first = request.models.empty() ? ModelChoice() : request.models[0].choice;
    for (const ComparedModel& model : request.models) {
        words.requireThat(model.choice.compute.precision == first.compute.precision);
        words.addEach("--model", {model.choice.name});
        words.addEach("--label", {model.label});
    }
    words.add("--revision", request.models.size() == 1 ? first.revision : "");
    words.addCompute(first.compute, request.seed);
    words.addEach("--word", request.words);
    return words;
}

CommandWords downstreamWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<DownstreamRequest>(run.request);
    const bool ofTask = request.assessment == Assessment::Task;
    const std::string command = ofTask ? commandOfTask(request) : "";
    CommandWords words = ofTask ? CommandWords(command) : benchmarkWords(request);
    words.requireThat(request.keep.empty() && (command != "finetune" || !request.out.empty()));
    if (!request.predictions.empty()) {
        words.add("--predictions", request.predictions);
        words.add("--seed", request.seed);
        return words;
    }
    words.addModel(request.model, request.seed);
    if (ofTask) {
        words.add("--task", request.task.task, Task::Bios);
        words.addSwitch("--regression", request.task.regression && request.task.task == Task::Own);
        addTaskData(words, "--data", request.task);
    }
    words.add("--limit", request.limit);
    words.addList("--labels", request.labels);
    if (command == "eval classifier") {
        words.add("--max-tokens", request.recipe.maxTokens, TuningRecipe().maxTokens);
        return words;
    }
    addSchedule(words, request.recipe, request.seeds, "--");
    words.add("--rows", request.recipe.rows);
    words.add("--out", request.out);
    words.add("--checkpoint-steps", request.checkpointSteps);
    words.add("--pass-tokens", request.passTokens);
    return words;
}

CommandWords auditWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<AuditRequest>(run.request);
    CommandWords words(request.ablation ? "ablate" : "audit");
    words.addModel(request.model, request.seed);
    if (request.ablation) {
        words.addList("--studies", request.ablation->studies);
        words.addList("--batches", request.ablation->batches);
        addTraining(words, request.ablation->training);
    } else {
        for (const ModelChoice& model : request.versus) {
            words.addEach("--versus", {model.name});
        }
    }
    const std::string prefix = request.ablation ? "--tune-" : "--";
    words.addList("--benchmarks", request.benchmarks);
    words.addEach(prefix + "data", request.data);
    // The flag holds the usual budget and its exceptions, which the window keeps apart.
    const bool givesUsual = std::ranges::count(request.rows, ',') + (request.rows.empty() ? 0 : 1) >
                            std::ranges::count(request.rows, '=');
    words.add("--rows",
              givesUsual || request.recipe.rows == 0
                  ? request.rows
                  : concat(request.recipe.rows, request.rows.empty() ? "" : ",", request.rows));
    words.add(prefix + "limit", request.limit);
    addSchedule(words, request.recipe, request.seeds, prefix);
    addBiasNliPairs(words, request.pairs);
    words.add("--keep", request.keep);
    return words;
}

} // namespace headway
