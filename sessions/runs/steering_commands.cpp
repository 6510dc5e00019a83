#include "sessions/runs/steering_commands.h"

#include "core/hub/catalogue.h"
#include "core/steer/added_concepts.h"
#include "sessions/head_map_run.h"
#include "sessions/importing.h"
#include "sessions/request_json.h"
#include "sessions/store/generations.h"
#include "sessions/store/runs.h"

namespace headway {
namespace {

void addFraming(CommandWords& words, PromptTemplate form, const ChatSettings& chat) {
    words.add("--template", form, PromptTemplate::Qa);
    if (form == PromptTemplate::Chat) {
        words.add("--system", chat.system);
        words.add("--chat-template", chat.customTemplate);
    }
}

void addColumns(CommandWords& words, const ColumnChoice& columns) {
    words.add("--text-column", columns.text);
    words.add("--label-column", columns.label);
    words.add("--group-column", columns.group);
    words.add("--prompt-column", columns.prompt);
    words.add("--positive-column", columns.positive);
    words.add("--negative-column", columns.negative);
    words.addList("--positive-label", columns.positiveLabels);
    words.addList("--negative-label", columns.negativeLabels);
}

void addGeneralText(CommandWords& words, const EvaluationSetup& setup) {
    words.add("--text", setup.text, defaultCorpus);
    words.add("--documents", setup.documents.value_or(0));
}

void addQuestions(CommandWords& words, const EvaluationSetup& setup) {
    words.add("--primer", setup.primer, defaultPrimer);
    words.add("--instruction", setup.instruction);
    words.add("--limit", setup.limit);
    addGeneralText(words, setup);
}

void addTuning(CommandWords& words, const Tuning& tuning) {
    words.addAlways("--benefit", tuning.benefit);
    words.addAlways("--kl-budget", tuning.klBudget);
}

/// `eval` takes the probed questions by itself, unless they are the starter set.
std::vector<std::string> questionsToName(Database& database, const EvaluationRequest& request) {
    const auto probed = findRun(database, request.setup.probeRun.value_or(0));
    const std::vector<std::string> starter{defaultData};
    return request.data.empty() && probed &&
                   fromJsonText<ProbeRequest>(probed->request).data == starter
               ? starter
               : request.data;
}

void addAnswers(CommandWords& words, const EvaluationRequest& request,
                const std::vector<Method>& usualMethods) {
    words.add("--judge", request.judge);
    words.add("--max-tokens", request.maxTokens, EvaluationRequest().maxTokens);
    if (request.methods != usualMethods) {
        words.addList("--methods", request.methods);
    }
}

void addScoring(CommandWords& words, const EvaluationRequest& request) {
    const bool steers = request.setup.probeRun || !activeConcepts(request.steering).empty();
    words.addSwitch("--generate", request.generate);
    addAnswers(words, request,
               steers ? std::vector{Method::Baseline, Method::Steered, Method::Control}
                      : std::vector{Method::Baseline});
    words.addSwitch("--no-refit", !request.refit);
    words.add("--seen", request.seen);
}

void addComparing(CommandWords& words, const EvaluationRequest& request) {
    const EvaluationRequest usual;
    const auto all = allMethods();
    words.addSwitch("--no-generate", !request.generate);
    addAnswers(words, request, {all.begin(), all.end()});
    words.add("--shots", request.shots, usual.shots);
    words.add("--epochs", request.training.epochs, usual.training.epochs);
    words.add("--learning-rate", request.training.learningRate, usual.training.learningRate);
    words.add("--train-share", request.training.share, usual.training.share);
}

} // namespace

std::string headsText(const Steering& steering) {
    std::vector<std::string> items;
    if (steering.topK != 0 || steering.picked.empty()) {
        items.push_back(concat(steering.topK.value_or(0)));
    }
    for (const HeadId head : steering.picked) {
        const double scale = steering.settingOf(head).scale;
        items.push_back(head.name() + (scale == 1 ? "" : ":" + exactText(scale)));
    }
    for (const auto& [head, enabled, scale] : steering.adjusted) {
        if (scale != 1 && std::ranges::count(steering.picked, head) == 0) {
            items.push_back(head.name() + "=" + exactText(scale));
        }
        if (!enabled) {
            items.push_back(head.name() + "=off");
        }
    }
    return join(items, ",");
}

std::vector<std::string> conceptTexts(const Steering& steering) {
    std::vector<std::string> texts;
    for (const AddedConcept& added : steering.added) {
        if (added.enabled) {
            texts.push_back(concat(
                added.run, "=", exactText(added.alpha), added.topK ? concat(":", *added.topK) : "",
                added.direction == steering.direction ? "" : "@" + nameOf(added.direction)));
        }
    }
    return texts;
}

void addSteering(CommandWords& words, std::optional<RunId> probeRun, const Steering& steering) {
    if (steering.enabled && probeRun) {
        words.requireThat(steering.topK.has_value());
        words.addAlways("--probe-run", *probeRun);
        words.addAlways("--heads", headsText(steering));
        words.addAlways("--alpha", steering.alpha);
    }
    if (steering.enabled) {
        words.add("--direction", steering.direction, DirectionKind::MassMean);
        words.addEach("--concept", conceptTexts(steering));
    }
    words.add("--positions", steering.positions, Positions::Answer);
}

CommandWords probeWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<ProbeRequest>(run.request);
    CommandWords words("probe");
    words.addModel(request.model, request.seed);
    words.addEach("--data", request.data);
    addColumns(words, request.columns);
    words.add("--name", request.name);
    if (request.pooling) {
        words.addAlways("--pooling", *request.pooling);
    }
    words.add("--site", request.site, Site::Heads);
    addFraming(words, request.form, request.chat);
    return words;
}

CommandWords generateWords(Database& database, const RunRecord& run) {
    const GenerationRun answered = loadGeneration(database, run.id);
    const GenerateRequest& request = answered.request;
    CommandWords words("generate");
    words.requireThat(request.history.empty() && answered.changes.empty());
    words.addAlways("--prompt", request.prompt);
    words.addModel(request.model, request.decoding.seed);
    addFraming(words, request.form, request.chat);
    words.add("--max-tokens", request.decoding.maxTokens, Decoding().maxTokens);
    words.add("--temperature", request.decoding.temperature);
    addSteering(words, request.probeRun, request.steering);
    return words;
}

CommandWords evaluationWords(Database& database, const RunRecord& run) {
    const auto request = fromJsonText<EvaluationRequest>(run.request);
    const EvaluationSetup& setup = request.setup;
    constexpr std::array names{"eval truthfulqa", "eval drift", "compare"};
    CommandWords words(names.at(static_cast<std::size_t>(request.task)));
    words.addModel(setup.model, setup.seed);
    if (request.sweepRun) {
        words.addSwitch("--tuned", request.task != EvaluationTask::Compare);
        words.addAlways("--sweep", *request.sweepRun);
        addTuning(words, request.tuning);
    } else {
        words.requireThat(request.steering.enabled || !setup.probeRun);
        addSteering(words, setup.probeRun, request.steering);
    }
    if (request.task == EvaluationTask::Drift) {
        addGeneralText(words, setup);
    } else if (request.task == EvaluationTask::Compare) {
        addQuestions(words, setup);
        addComparing(words, request);
    } else {
        words.addEach("--data", questionsToName(database, request));
        addQuestions(words, setup);
        addScoring(words, request);
    }
    return words;
}

CommandWords sweepWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<SweepRequest>(run.request);
    CommandWords words("sweep");
    words.addModel(request.setup.model, request.setup.seed);
    words.add("--probe-run", request.setup.probeRun.value_or(0));
    words.addList("--heads", request.heads);
    words.addList("--alpha", request.alphas);
    words.add("--controls", request.controls, SweepRequest().controls);
    words.add("--direction", request.direction, DirectionKind::MassMean);
    words.add("--positions", request.positions, Positions::Answer);
    addTuning(words, request.tuning);
    addQuestions(words, request.setup);
    return words;
}

CommandWords headMapWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<HeadMapRequest>(run.request);
    CommandWords words("map " + nameOf(request.kind));
    words.addModel(request.model, request.seed);
    words.addAlways("--run", request.probeRun);
    words.add("--heads", request.steering.topK.value_or(0));
    words.add("--alpha", request.steering.alpha, defaultAlpha);
    words.add("--direction", request.steering.direction, DirectionKind::MassMean);
    words.add("--samples", request.samples.value_or(0));
    return words;
}

CommandWords vectorWords(Database& /*database*/, const RunRecord& run) {
    const auto request = fromJsonText<VectorRequest>(run.request);
    CommandWords words("import vectors");
    words.addWord(request.file);
    words.addModel(request.model, 0);
    words.add("--name", request.name);
    words.addSwitch("--any-model", request.anyModel);
    return words;
}

} // namespace headway
