#include "app/cli/column_flags.h"
#include "app/cli/command.h"
#include "app/cli/common_flags.h"

#include <algorithm>

namespace headway::cli {
namespace {

constexpr unsigned evaluating =
    Uses::Session | Uses::Model | Uses::Running | Uses::Data | Uses::Shards;

void addTextFlags(Flags flags, EvaluationSetup& setup, const char* names) {
    flags.add(names, setup.text,
              "The text for drift: general, wikitext or a file (default: general)");
    flags.addCount("--documents", setup.documents, "How much of it (default: 100; in a sweep, 20)");
}

void addQuestionFlags(Flags flags, Options& options) {
    EvaluationSetup& setup = options.evaluation.setup;
    flags.add("--data", options.data, "The questions (default: the session's, else truthfulqa)");
    flags.add("--primer", setup.primer,
              "headway, truthfulqa (the published one), none or a file (default: headway)");
    flags.add("--instruction", setup.instruction, "A file to put before the primer");
    flags.addCount("--limit", setup.limit, "Only the first so many questions");
    addTextFlags(flags, setup, "--text");
}

void addAnswerFlags(Flags flags, EvaluationRequest& request) {
    flags.add("--judge", request.judge, "A causal model (default: the built-in judge)");
    flags.addCount("--max-tokens", request.maxTokens, "Of a written answer (default: 50)");
    const auto take = [&request](const std::vector<std::string>& names) {
        std::ranges::transform(names, std::back_inserter(request.methods), parseName<Method>);
    };
    flags.addListCallback("--methods", take, "Only these, beside the baseline")
        .commaSeparated()
        .oneOf(allNames<Method>());
}

void addGridFlags(Flags flags, Options& options, const char* heads, const char* alphas) {
    SweepRequest& request = options.sweep;
    flags.add(heads, request.heads, "The sweep's K (default: 2.5%, 5% and 10% of the heads)")
        .commaSeparated();
    flags.add(alphas, request.alphas, "The sweep's α (default: 5,10,15,20,30)").commaSeparated();
    flags.add("--controls", request.controls, "Random draws for each cell (default: 1)")
        .within(0, 1000);
    addTuningFlags(flags, options);
}

/// For a flag that takes the steering from a sweep.
void excludeSteering(Flag flag) {
    for (const char* other : {"--heads", "--alpha", "--direction", "--positions", "--concept",
                              "--vector", "--probe-run", "--preset"}) {
        flag.excludes(other);
    }
}

void addTunedFlags(Flags flags, Options& options) {
    excludeSteering(
        flags.addSwitch("--tuned", options.tuned, "Take K and α from the latest finished sweep"));
    flags.add("--sweep", options.run, "The run of another sweep for --tuned")
        .excludes("--probe-run")
        .excludes("--preset");
    addTuningFlags(flags, options);
}

void addEvalGroup(CommandLine& line) {
    Options& options = line.options();
    EvaluationRequest& request = options.evaluation;
    line.addGroup("eval", "Measure truthfulness, drift and bias");
    Flags questions = line.add("eval truthfulqa", "Score TruthfulQA or any question set",
                               evalQuestionsCommand, evaluating | Uses::Steers);
    addQuestionFlags(questions, options);
    questions.addSwitch("--generate", request.generate, "Also write answers, and judge them");
    addAnswerFlags(questions, request);
    questions.addSwitch("!--no-refit", request.refit,
                        "Use the probe run's own heads on its questions, not two folds");
    questions.addChoice<SeenQuestions>("--seen", request.seen,
                                       "Questions that the heads were fitted on (default: refuse)");
    addTunedFlags(questions, options);

    const Flags drift = line.add("eval drift", "Cross-entropy and KL on general text",
                                 evalDriftCommand, evaluating | Uses::Steers);
    addTextFlags(drift, request.setup, "--data,--text");
    addTunedFlags(drift, options);

    Flags judge = line.add("eval judge", "Measure a judge's agreement with people's labels",
                           evalJudgeCommand, Uses::Running);
    judge.add("--judge", request.judge, "A causal model (default: the built-in judge)");
    judge.addCount("--limit", request.setup.limit, "Only so many of the labelled answers");
}

void addSweep(CommandLine& line) {
    Options& options = line.options();
    const Flags flags = line.add("sweep", "Try a grid of K and α inside each fold", sweepCommand,
                                 evaluating | Uses::Grid);
    addQuestionFlags(flags, options);
    addColumnFlags(flags, options.columns);
    addGridFlags(flags, options, "--heads,--grid-heads", "--alpha,--grid-alpha");
    addDirectionFlags(flags, options);
}

void addCompare(CommandLine& line) {
    Options& options = line.options();
    EvaluationRequest& request = options.evaluation;
    Flags flags = line.add("compare", "The ITI paper's table of methods", compareCommand,
                           evaluating | Uses::Steers);
    flags.setFooter("Each fold takes K and α from a sweep, unless --heads or --alpha fixes them.");
    addQuestionFlags(flags, options);
    addColumnFlags(flags, options.columns);
    addGridFlags(flags, options, "--grid-heads", "--grid-alpha");
    excludeSteering(flags.add("--sweep", options.run, "A finished sweep, in place of a new one"));
    flags.addSwitch("--no-generate", options.choicesOnly, "Write and judge no answers");
    addAnswerFlags(flags, request);
    flags.addCount("--shots", request.shots, "Few-shot examples, at most (default: 50)");
    flags.addCount("--epochs", request.training.epochs, "Of fine-tuning (default: 2)");
    flags.add("--learning-rate", request.training.learningRate, "(default: 2e-5)");
    flags.add("--train-share", request.training.share,
              "The share of the questions to fine-tune on, up to 0.5 (default: 0.05)");
}

} // namespace

void addEvaluationCommands(CommandLine& line) {
    addEvalGroup(line);
    addSweep(line);
    addCompare(line);
}

} // namespace headway::cli
