#include "app/cli/command.h"

#include "core/base/names.h"
#include "sessions/generating.h"

namespace headway::cli {
namespace {

Json answerJson(const Answer& answer) {
    return {{"text", answer.text()}, {"ids", answer.ids()}, {"stop", nameOf(answer.stop)}};
}

} // namespace

Report reportOn(const GenerationRun& run, const ProbeRunPtr& probes) {
    const Answers& answers = run.answers;
    const Steering& steering = run.request.steering;
    const auto difference = answers.firstDifference();
    const std::vector<std::string> heads =
        probes ? namesOf(chosenHeads(steering, probes->result)) : std::vector<std::string>();
    Report report{{
        {"run", run.id},
        {"prompt", run.request.prompt},
        {"baseline", answerJson(answers.baseline)},
        {"steered", answerJson(answers.steered)},
        {"alpha", steering.strength()},
        {"heads", heads},
        {"kl", answers.meanKl()},
        {"token_kl", Json::array()},
        {"first_difference", difference ? Json(*difference) : Json()},
    }};
    for (const AnswerToken& token : answers.steered.tokens) {
        report.json["token_kl"].push_back(token.kl);
    }

    report.text = concat("Baseline:\n", trimmed(answers.baseline.text()), "\n\n");
    if (!probes) {
        report.text +=
            "Nothing was steered. --alpha or --heads steers, in a session that has a probe run.\n";
        return report;
    }
    report.text +=
        concat("Steered (", describe(steering, probes->result), ", KL ", fixed(answers.meanKl(), 3),
               ", ", difference ? concat("differs from token ", *difference + 1) : "the same",
               "):\n", trimmed(answers.steered.text()), "\n");
    return report;
}

Report generateCommand(Context& context) {
    const Options& options = context.options;
    context.openSession(options.steers() ? IfMissing::Refuse : IfMissing::Create);
    GenerateRequest request{.model = context.model(),
                            .prompt = options.text,
                            .form = options.form,
                            .decoding = options.decoding,
                            .steering = context.steering()};
    request.decoding.seed = options.seed;
    const ProbeRunPtr probes = options.steers() ? context.workbench.requireProbeRun() : nullptr;
    if (probes) {
        request.probeRun = probes->id;
    }
    return reportOn(generate(context.workbench, request, context.progress()), probes);
}

void addGenerateCommand(CommandLine& line) {
    Options& options = line.options();
    Flags flags = line.add("generate", "Answer a prompt without and with steering", generateCommand,
                           Uses::Session | Uses::Model | Uses::Running | Uses::Steers);
    flags.add("--prompt", options.text, "The question or text").required();
    flags.addChoice<PromptTemplate>("--template", options.form,
                                    "How the prompt is framed (default: qa)");
    flags.add("--max-tokens", options.decoding.maxTokens, "(default: 50)").within(1, 1'000'000);
    flags.add("--temperature", options.decoding.temperature,
              "Above 0, samples with --seed (default: 0, greedy)");
}

} // namespace headway::cli
