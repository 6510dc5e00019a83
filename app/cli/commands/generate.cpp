#include "app/cli/command.h"

#include "app/cli/chat_flags.h"
#include "app/cli/concept_flags.h"
#include "app/cli/repeated_text.h"
#include "app/cli/steering_source.h"
#include "core/base/error.h"
#include "core/base/names.h"
#include "core/steer/site_steering.h"
#include "sessions/generating.h"
#include "sessions/ladder.h"
#include "sessions/store/generations.h"
#include "sessions/store/vectors.h"
#include "sessions/transcript.h"

#include <algorithm>

namespace headway::cli {
namespace {

struct GenerateOptions {
    RepeatedText prompts;
    FramingFlags framing;
    std::vector<double> ladder;
    bool continues = false;
    bool showTokens = false;
};

Json answerJson(const Answer& answer, const FedTokens& prompt) {
    Json json{{"text", answer.text()},
              {"ids", answer.ids()},
              {"stop", nameOf(answer.stop)},
              {"prompt_ids", Json::array()}};
    for (const FedToken& token : prompt) {
        json["prompt_ids"].push_back(token.id);
    }
    return json;
}

Json likeliestJson(const std::vector<NextToken>& likeliest) {
    Json json = Json::array();
    for (const NextToken& next : likeliest) {
        json.push_back({{"id", next.id}, {"text", next.text}, {"probability", next.probability}});
    }
    return json;
}

Json readingsJson(const Answer& answer) {
    Json json = Json::array();
    for (const AnswerToken& token : answer.tokens) {
        json.push_back({{"id", token.id},
                        {"text", token.text},
                        {"probe_score", token.probeScore ? Json(*token.probeScore) : Json()},
                        {"unsteered_next", likeliestJson(token.unsteeredNext)},
                        {"steered_next", likeliestJson(token.steeredNext)}});
    }
    return json;
}

bool wasSteered(const GenerationRun& run) {
    return run.request.probeRun || !run.request.steering.added.empty();
}

void addTokens(Report& report, const GenerationRun& run) {
    for (const Side side : {Side::Baseline, Side::Steered}) {
        const FedTokens tokens = tokensOf(run, side);
        report.json[nameOf(side)]["tokens"] = tokensJson(tokens);
        if (side == Side::Baseline || wasSteered(run)) {
            const FedTokens& prompt =
                side == Side::Baseline ? run.baselinePrompt : run.steeredPrompt;
            report.text +=
                concat("\nThe ", nameOf(side), " side's tokens; the answer starts at position ",
                       prompt.size(), ":\n", tokensText(tokens));
        }
    }
}

/// Takes up the session's last answers, with whatever the flags leave open.
void resume(Context& context, GenerateRequest& request) {
    const Options& options = context.options;
    const std::optional<RunId> id = latestGeneration(context.workbench.database());
    if (!id) {
        throw InputError(options.session + " has no answers to continue from.",
                         "Run `headway generate` with this --session and no --continue first.");
    }
    const GenerationRun last = loadGeneration(context.workbench.database(), *id);
    request.history = historyAfter(last);
    request.form = last.request.form;
    request.chat = last.request.chat;
    if (options.model.empty() && options.revision.empty()) {
        request.model = last.request.model;
        request.model.compute = options.compute;
    }
    if (!options.steers()) {
        request.probeRun = last.request.probeRun;
        request.steering = last.lastSteering();
        if (options.given.contains("--positions")) {
            request.steering.positions = options.positions;
        }
        // It draws the random directions too.
        request.decoding.seed =
            options.given.contains("--seed") ? options.seed : last.request.decoding.seed;
    }
}

GenerateRequest requestOf(Context& context, const GenerateOptions& own) {
    const Options& options = context.options;
    GenerateRequest request{
        .model = context.model(), .decoding = options.decoding, .steering = context.steering()};
    request.decoding.seed = options.seed;
    if (const ProbeRunPtr main = options.steers() ? mainRun(context) : nullptr) {
        request.probeRun = main->id;
        warnOfOtherPrecision(context, *main);
    } else {
        warnOfIdleProbeRun(context);
    }
    if (own.continues) {
        resume(context, request);
    }
    own.framing.applyTo(request.form, request.chat);
    return request;
}

void warnOfChatProbes(Context& context, const GenerateRequest& request) {
    for (const ConceptRecord& record : listConcepts(context.workbench.database())) {
        const bool steered =
            record.run == request.probeRun ||
            std::ranges::count(request.steering.added, record.run, &AddedConcept::run) > 0;
        if (steered && !record.isVector &&
            context.workbench.probeRun(record.run)->request.form == PromptTemplate::Chat) {
            context.progress().warn(concat("Run ", record.run,
                                           " was probed through a chat template. To answer "
                                           "through it too, add --template chat."));
        }
    }
}

Report ladderReport(Context& context, GenerateRequest request, const GenerateOptions& own) {
    if (own.prompts.values.size() > 1) {
        throw InputError("A ladder answers one prompt.", "Give --prompt once.");
    }
    request.prompt = own.prompts.values.front();
    const std::vector<Answer> answers =
        generateLadder(context.workbench, request, own.ladder, context.progress());
    const ProbeRunPtr probes = context.workbench.probeRun(*request.probeRun);
    Report report{{{"prompt", request.prompt},
                   {"template", nameOf(request.form)},
                   {"heads", chosenLabels(request.steering, probes->result)},
                   {"ladder", Json::array()}}};
    for (std::size_t i = 0; i < answers.size(); ++i) {
        report.json["ladder"].push_back({{"alpha", own.ladder[i]},
                                         {"text", answers[i].text()},
                                         {"ids", answers[i].ids()},
                                         {"stop", nameOf(answers[i].stop)}});
        report.text +=
            concat(i > 0 ? "\n" : "", "α ", own.ladder[i], ":\n", trimmed(answers[i].text()), "\n");
    }
    return report;
}

Report converse(Context& context, const GenerateOptions& own) {
    if (!own.ladder.empty()) {
        context.options.alpha = defaultAlpha;
    }
    if (own.continues) {
        context.openGivenSession(IfMissing::Refuse);
    } else {
        context.openSession(context.options.steers() ? IfMissing::Refuse : IfMissing::Create);
    }
    GenerateRequest request = requestOf(context, own);
    const ProbeRunPtr probes =
        request.probeRun ? context.workbench.probeRun(*request.probeRun) : nullptr;
    if (request.form != PromptTemplate::Chat && !own.framing.form) {
        warnOfChatProbes(context, request);
    }
    if (!own.ladder.empty()) {
        return ladderReport(context, request, own);
    }

    const bool several = own.prompts.values.size() > 1;
    Json turns = Json::array();
    std::string text;
    for (const std::string& prompt : own.prompts.values) {
        request.prompt = prompt;
        const GenerationRun run = generate(context.workbench, request, context.progress());
        request.history = historyAfter(run);
        Report report = reportOn(run, probes);
        if (own.showTokens) {
            addTokens(report, run);
        }
        turns.push_back(report.json);
        text += concat(text.empty() ? "" : "\n", several ? concat("== ", prompt, "\n\n") : "",
                       report.text);
    }
    Report whole{turns.back(), text};
    whole.json["turns"] = turns;
    return whole;
}

} // namespace

Report reportOn(const GenerationRun& run, const ProbeRunPtr& probes) {
    const Answers& answers = run.answers;
    const Steering& steering = run.request.steering;
    const auto difference = answers.firstDifference();
    const std::vector<std::string> heads =
        probes ? chosenLabels(steering, probes->result) : std::vector<std::string>();
    Report report{{
        {"run", run.id},
        {"turn", run.request.history.size() + 1},
        {"prompt", run.request.prompt},
        {"template", nameOf(run.request.form)},
        {"baseline", answerJson(answers.baseline, run.baselinePrompt)},
        {"steered", answerJson(answers.steered, run.steeredPrompt)},
        {"alpha", probes ? steering.strength() : 0},
        {"heads", heads},
        {"kl", answers.meanKl()},
        {"token_kl", Json::array()},
        {"token_readings",
         {{"baseline", readingsJson(answers.baseline)},
          {"steered", readingsJson(answers.steered)}}},
        {"first_difference", difference ? Json(*difference) : Json()},
    }};
    for (const AnswerToken& token : answers.steered.tokens) {
        report.json["token_kl"].push_back(token.kl);
    }

    report.text = concat("Baseline:\n", trimmed(answers.baseline.text()), "\n\n");
    if (!wasSteered(run)) {
        report.text +=
            "Nothing was steered. --alpha or --heads steers, in a session that has a probe run.\n";
        return report;
    }
    report.text +=
        concat("Steered (", describeSteering(run, probes), ", KL ", fixed(answers.meanKl(), 3),
               ", ", difference ? concat("differs from token ", *difference + 1) : "the same",
               "):\n", trimmed(answers.steered.text()), "\n");
    return report;
}

void addGenerateCommand(CommandLine& line) {
    Options& options = line.options();
    const auto own = std::make_shared<GenerateOptions>();
    Flags flags = line.add(
        "generate", "Answer a prompt without and with steering",
        [own](Context& context) { return converse(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Steers);
    flags.add("--prompt", own->prompts, "The question or text; repeat it for further turns")
        .required();
    flags.addSwitch("--continue", own->continues,
                    "Go on from the session's last answers, with their framing and steering "
                    "unless flags say otherwise");
    addFramingFlags(flags, own->framing);
    flags.add("--max-tokens", options.decoding.maxTokens, "(default: 50)").within(1, 1'000'000);
    flags.add("--temperature", options.decoding.temperature,
              "Above 0, samples with --seed (default: 0, greedy)");
    flags.addSwitch("--show-tokens", own->showTokens,
                    "List each side's tokens, and mark those that are steered");
    flags
        .add("--ladder", own->ladder,
             "Answer at up to eight strengths at once, such as -5,0,5,10; not recorded")
        .commaSeparated()
        .excludes("--alpha")
        .excludes("--show-tokens");
}

} // namespace headway::cli
