#include "app/cli/commands/mabel.h"

#include "app/cli/common_flags.h"
#include "app/cli/run_reports.h"
#include "core/data/sources.h"
#include "core/debias/pair_reports.h"
#include "core/hub/hub_settings.h"
#include "core/hub/model_list.h"
#include "sessions/training.h"

namespace headway::cli {
namespace {

struct MabelOptions {
    TrainRequest request;
    TrainingPreset preset = TrainingPreset::Mabel;
    std::optional<double> lambda;
    PairFlags pairs;
    std::optional<std::string> text;
    int shown = 10;
};

Json jsonOf(const ShownSentence& sentence) {
    Json replacements = Json::array();
    for (const Replacement& change : sentence.swapped.replacements) {
        replacements.push_back({{"from", change.from},
                                {"to", change.to},
                                {"start", change.start},
                                {"swapped_start", change.swappedStart}});
    }
    return {{"text", sentence.swapped.text},
            {"original", sentence.original},
            {"replacements", replacements}};
}

/// "[She → He] lost [her → his] hat."
std::string marked(const ShownSentence& sentence) {
    std::string text;
    std::size_t copied = 0;
    for (const Replacement& change : sentence.swapped.replacements) {
        text += concat(sentence.original.substr(copied, change.start - copied), "[", change.from,
                       " → ", change.to, "]");
        copied = change.start + change.from.size();
    }
    return text + sentence.original.substr(copied);
}

Report augmentCommand(Context& context, const MabelOptions& own) {
    const PairChoice choice = own.pairs.choice(context);
    if (own.text) {
        const ShownSentence sentence{*own.text, Swapper(wordPairs(choice.words)).swap(*own.text)};
        return {jsonOf(sentence), sentence.swapped.text + "\n"};
    }
    const std::string& out = context.options.out;
    if (!out.empty() && !hasExtension(out, {".csv"})) {
        throw InputError(concat(out, " does not end in .csv."), "Name a .csv file.");
    }
    for (const std::string& source : choice.data) {
        std::error_code absent;
        const Path target = std::filesystem::weakly_canonical(
            std::filesystem::absolute(withHome(out), absent), absent);
        if (std::filesystem::equivalent(withHome(source), target, absent) ||
            std::filesystem::equivalent(withHome(source), target.parent_path(), absent)) {
            throw InputError(concat(out, " is also the data, or in its folder."),
                             "Name another file to write.");
        }
    }
    const TrainingPairs pairs = loadTrainingPairs(choice, context.progress());
    Report report{{{"data", pairs.title},
                   {"rows", pairs.rows.size()},
                   {"read", pairs.counts.read},
                   {"undecided", pairs.counts.undecided},
                   {"candidates", pairs.counts.candidates},
                   {"gendered", pairs.counts.gendered},
                   {"unchanged_hypotheses", pairs.counts.unchangedHypotheses},
                   {"fingerprint", pairs.fingerprint},
                   {"notes", pairs.notes},
                   {"examples", Json::array()}},
                  describe(pairs, choice.positives) + "\n"};
    for (const auto* lines : {&pairs.credits, &pairs.notes}) {
        report.text += lines->empty() ? "" : join(*lines, "\n") + "\n";
    }
    for (const ShownPair& pair : previewOf(pairs, choice.words, own.shown)) {
        report.json["examples"].push_back(
            {{"premise", jsonOf(pair.premise)}, {"hypothesis", jsonOf(pair.hypothesis)}});
        report.text += concat("\n", marked(pair.premise), "\n  ", marked(pair.hypothesis), "\n");
    }
    if (!out.empty()) {
        savePairs(pairs.rows, withHome(out));
        report.json["out"] = out;
        report.text += concat("\nWrote ", out, "\n");
    }
    return report;
}

Json jsonOf(const TrainRun& run) {
    const auto orNull = [](const std::optional<double>& x) { return x ? Json(*x) : Json(); };
    Json losses = Json::array();
    for (const StepLosses& step : run.steps) {
        losses.push_back({{"step", step.step},
                          {"total", step.total},
                          {"contrastive", orNull(step.contrastive)},
                          {"alignment", orNull(step.alignment)},
                          {"mlm", orNull(step.mlm)}});
    }
    Json scores = Json::array();
    for (const auto& [step, lm, ss, icat] : run.scores) {
        scores.push_back({{"step", step},
                          {"n", ss.count},
                          {"lm", lm.value},
                          {"lm_interval", {lm.low, lm.high}},
                          {"ss", ss.value},
                          {"ss_interval", {ss.low, ss.high}},
                          {"icat", icat.value},
                          {"icat_interval", {icat.low, icat.high}}});
    }
    return {{"run", run.id},
            {"model", run.request.model.name},
            {"data", run.dataTitle},
            {"seed", run.request.seed},
            {"out", run.request.out},
            {"fingerprint", run.fingerprint},
            {"pairs", run.pairs},
            {"steps", run.totalSteps},
            {"resumed_steps", run.resumedSteps},
            {"losses", losses},
            {"scores", scores}};
}

std::string textOf(const TrainRun& run) {
    std::string text =
        concat(run.request.model.name, " on ", run.dataTitle, ": ", run.summary, "\n");
    if (!run.steps.empty()) {
        text += concat("Loss: ", fixed(run.steps.front().total, 3), " at the first step, ",
                       fixed(run.steps.back().total, 3), " at the last.\n");
    }
    if (!run.scores.empty()) {
        const ResultTable table = checkpointTable(run.scores);
        text += concat("\n", table.title, "\n", cli::textOf(table), table.notes.front(), "\n");
    }
    return concat(text, "\n", debiasingLimits, "\n");
}

/// All but the model.
TrainRequest requestOf(const Context& context, const MabelOptions& own) {
    TrainRequest request = own.request;
    // The switches only turn things off, so their order beside --preset does not matter.
    const MabelRecipe preset = request.recipe.as(own.preset);
    request.recipe.lambda = own.lambda.value_or(preset.lambda);
    request.recipe.contrastive &= preset.contrastive;
    request.recipe.swaps &= preset.swaps;
    request.recipe.alignment &= preset.alignment && request.recipe.swaps;
    request.recipe.mlm &= preset.mlm;
    request.pairs = own.pairs.choice(context);
    request.seed = context.options.seed;
    request.out = context.options.out;
    return request;
}

Report trainCommand(Context& context, const MabelOptions& own) {
    TrainRequest request = requestOf(context, own);
    context.openSession(IfMissing::Create);
    request.model = context.encoder();

    bool started = false;
    const auto onUpdate = [&](const TrainRun& run) {
        if (!std::exchange(started, true) && run.resumedSteps > 0) {
            context.console.say(run.resumedSteps == run.totalSteps
                                    ? "The folder holds all of this training's steps already."
                                    : concat("Resuming after step ", run.resumedSteps, " of ",
                                             run.totalSteps, "."));
        }
    };
    try {
        const TrainRun run = train(context.workbench, request, onUpdate, context.progress());
        return reportOn(run);
    } catch (const Cancelled&) {
        if (started) {
            context.console.say("The steps so far are saved. The same command resumes.");
        }
        throw;
    }
}

void addTrainingFlags(Flags flags, Options& options, MabelOptions& own) {
    TrainRequest& request = own.request;
    MabelRecipe& recipe = request.recipe;
    addOut(flags, options, "The folder for the trained model");
    own.pairs.addTo(flags, options);
    flags.add("--learning-rate", recipe.learningRate, "At the start (default: 5e-5)");
    flags.addCount("--epochs", recipe.epochs, "(default: 2)");
    flags.addCount("--batch", recipe.batch, "Pairs in a step (default: 32)");
    flags.addCount("--max-tokens", recipe.maxTokens, "Of a sentence (default: 128)");
    flags.addCount("--max-steps", recipe.maxSteps, "End after so many steps");
    flags.addCount("--checkpoint-steps", request.checkpointSteps,
                   "Steps between checkpoints (default: a quarter of the run)");
    flags.addCount("--pass-tokens", request.passTokens,
                   "Tokens held at once; fewer need less memory (default: about 2 GB of them)");
    flags.addSwitch("!--no-scores", request.scores,
                    "Do not score the base and the checkpoints on StereoSet dev");
    flags.setFooter(concat("The model is ", defaultEncoder,
                           " unless --model or the session names an encoder. Ctrl+C writes a "
                           "checkpoint, and the same command resumes from it."));
}

void addLossFlags(Flags flags, MabelOptions& own) {
    MabelRecipe& recipe = own.request.recipe;
    flags.addChoice<TrainingPreset>("--preset", own.preset,
                                    "simcse is the contrastive loss alone, unswapped; cda is the "
                                    "masked-LM loss alone (default: mabel)");
    flags.addChoice<LossRecipe>("--recipe", recipe.losses,
                                "The losses as the code or the paper has them (default: released)");
    flags.addSwitch("!--no-contrastive", recipe.contrastive, "Leave out the contrastive loss");
    flags.addSwitch("!--no-alignment", recipe.alignment, "Leave out the alignment loss");
    flags.addSwitch("!--no-mlm", recipe.mlm, "Leave out the masked-LM loss");
    flags.addSwitch("!--no-swaps", recipe.swaps, "Leave out the swapped copies, and so alignment");
    flags.add("--alpha", recipe.alpha, "The weight of alignment (default: 0.05)");
    flags.add("--lambda", own.lambda, "The weight of the masked-LM loss (default: 0.1; 1 for cda)");
    flags.add("--temperature", recipe.temperature, "(default: 0.05)");
}

} // namespace

Report reportOn(const TrainRun& run) {
    return {jsonOf(run), textOf(run)};
}

PairChoice PairFlags::choice(const Context& context) const {
    PairChoice chosen = pairs;
    chosen.data = context.options.data;
    if (words == nameOf(BuiltInWords::Wide)) {
        chosen.words.list = BuiltInWords::Wide;
    } else if (!words.empty() && words != nameOf(BuiltInWords::Paper)) {
        const Path file = withHome(words);
        if (std::error_code code; !std::filesystem::exists(file, code)) {
            throw InputError(concat("\"", words, "\" is neither a word list nor a file."),
                             "Use paper, wide, or a file with two words on each line.");
        }
        chosen.words.own = wordListText(parseWordList(readSource(file), words));
    }
    return chosen;
}

void PairFlags::addTo(Flags flags, Options& options) {
    flags.add("--data", options.data,
              concat("Sentence pairs: snli, a file, an archive or a folder; repeat it to join "
                     "several (default: ",
                     defaultPairs, ")"));
    flags.addChoice<Positives>("--positives", pairs.positives, "(default: entailment)");
    flags.add("--words", words, "paper, wide, or a file of word pairs (default: paper)");
    flags.addSwitch("--names", pairs.words.names, "Also swap common first names");
    flags.addCount("--limit", pairs.limit, "Only a sample of so many gendered pairs");
}

std::function<TrainRequest(const Context&)> addMabelFlags(Flags flags, Options& options) {
    const auto own = std::make_shared<MabelOptions>();
    addTrainingFlags(flags, options, *own);
    addLossFlags(flags, *own);
    return [own](const Context& context) { return requestOf(context, *own); };
}

void addCdaCommand(CommandLine& line) {
    const auto own = std::make_shared<MabelOptions>();
    own->preset = TrainingPreset::Cda;
    addTrainingFlags(line.add(
                         "baseline cda",
                         "Train by the masked-LM loss alone, on the sentences and their swaps",
                         [own](Context& context) { return trainCommand(context, *own); },
                         Uses::Session | Uses::Model | Uses::Running | Uses::Data),
                     line.options(), *own);
}

void addMabelCommands(CommandLine& line) {
    const auto own = std::make_shared<MabelOptions>();
    line.addGroup("mabel", "Lessen an encoder's gender bias by training it on swapped pairs");

    Flags augment = line.add(
        "mabel augment", "Swap the gender words of a text, or of sentence pairs",
        [own](Context& context) { return augmentCommand(context, *own); }, Uses::Data);
    own->pairs.addTo(augment, line.options());
    augment.add("--show", own->shown, "How many pairs to print (default: 10)")
        .within(0, 100'000'000);
    augment.add("--out", line.options().out, "Write the pairs and their swaps to this .csv file");
    augment.add("--text", own->text, "One text, in place of pairs")
        .excludes("--data")
        .excludes("--out");

    Flags training = line.add(
        "mabel train", "Train an encoder, and write a folder that transformers loads",
        [own](Context& context) { return trainCommand(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Data | Uses::Alpha);
    addTrainingFlags(training, line.options(), *own);
    addLossFlags(training, *own);
}

} // namespace headway::cli
