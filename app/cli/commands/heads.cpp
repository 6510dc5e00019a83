#include "app/cli/command.h"

#include "app/cli/chat_flags.h"
#include "app/cli/common_flags.h"
#include "app/cli/run_reports.h"
#include "core/model/site_grid.h"
#include "sessions/head_details.h"
#include "sessions/head_mapping.h"
#include "sessions/store/head_maps.h"

#include <algorithm>
#include <numeric>

namespace headway::cli {
namespace {

struct HeadOptions {
    std::string head;
    int examples = 5;
    int tokens = 10;
    std::optional<std::string> prompt;
    std::optional<std::int64_t> example;
    FramingFlags framing;
};

struct MapOptions {
    HeadMapKind kind = HeadMapKind::Stability;
    std::optional<int> top;
    std::optional<int> samples;
};

ProbeRunPtr probesOf(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    const std::optional<RunId> id = context.options.run;
    return id ? context.workbench.probeRun(*id) : context.workbench.requireProbeRun();
}

/// --model, else the one that the run probed.
ModelChoice modelOf(Context& context, const ProbeRun& run) {
    ModelChoice model = context.options.model.empty() && context.options.revision.empty()
                            ? run.request.model
                            : context.model();
    model.compute = context.options.compute;
    return model;
}

void addMaps(Report& report, Context& context, const ProbeRunPtr& run, HeadId head) {
    report.json["maps"] = Json::array();
    for (const HeadMapRunPtr& map : loadHeadMaps(context.workbench.database(), run)) {
        const Estimate& cell = map->at(head);
        report.json["maps"].push_back({{"run", map->id},
                                       {"kind", nameOf(map->request.kind)},
                                       {"value", cell.value},
                                       {"interval", {cell.low, cell.high}},
                                       {"n", cell.count}});
        report.text += concat(map->title(), ": ", map->text(cell), ", n = ", cell.count, " (run ",
                              map->id, ")\n");
    }
}

void addExamples(Report& report, Context& context, const ProbeRun& run, HeadId head,
                 std::size_t count) {
    for (const auto& [choice, heading] :
         {std::pair(ExampleChoice::Highest, "The highest scores"),
          std::pair(ExampleChoice::Lowest, "The lowest scores"),
          std::pair(ExampleChoice::Misclassified, "Misclassified")}) {
        const std::vector<RankedExample> all = rankedExamples(context.workbench, run, head, choice);
        const auto shown = std::span(all).first(std::min(count, all.size()));
        Json& list = report.json[nameOf(choice)] = Json::array();
        for (const auto& [row, probability] : shown) {
            const Example& example = run.data.examples[row];
            list.push_back({{"example", row + 1},
                            {"probability", probability},
                            {"label", example.label},
                            {"split", nameOf(run.split[row])},
                            {"text", example.text}});
        }
        report.text += concat("\n", heading, " (", shown.size(), " of ", all.size(),
                              " held-out examples)\n", textOf(examplesTable(run, shown), count));
    }
}

void addTokens(Report& report, Context& context, const ProbeRun& run, HeadId head, int count) {
    const DirectionKind kind = context.options.direction.value_or(DirectionKind::MassMean);
    const DirectionTokens tokens =
        directionTokens(context.workbench, run, modelOf(context, run), head, kind,
                        context.options.seed, count, context.progress());
    for (const auto& [name, moved] :
         {std::pair("promoted", &tokens.promoted), std::pair("suppressed", &tokens.suppressed)}) {
        Json& list = report.json[name] = Json::array();
        for (const MovedToken& token : *moved) {
            list.push_back({{"id", token.id}, {"text", token.text}, {"score", token.score}});
        }
    }
    report.text += concat("\nThe ", nameOf(kind),
                          " direction through the output head, in standard deviations\n",
                          textOf(tokens.table(), count));
}

void addAttention(Report& report, Context& context, const ProbeRun& run, HeadId head,
                  const HeadOptions& own) {
    constexpr std::size_t tokensShown = 5;
    AttendedText text{
        .prompt = own.prompt.value_or(""), .form = run.request.form, .chat = run.request.chat};
    own.framing.applyTo(text.form, text.chat);
    if (own.example) {
        text.row = *own.example - 1;
    }
    const auto [tokens, weights] = headAttention(context.workbench, run, modelOf(context, run),
                                                 head, text, context.progress());
    report.json["tokens"] = tokensJson(tokens);
    for (std::int64_t t = 0; t < std::ssize(tokens); ++t) {
        report.json["attention"].push_back(
            std::vector(weights.row(t).begin(), weights.row(t).end()));
    }

    const std::span<const float> last = weights.row(std::ssize(tokens) - 1);
    std::vector<std::size_t> order(tokens.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t t) { return last[t]; });
    ResultTable table{.columns = {"Position", "Token", "Weight"}};
    for (const std::size_t t : order) {
        table.rows.push_back(
            {{concat(t)}, {concat("\"", tokens[t].text, "\"")}, {percent(last[t])}});
    }
    report.text +=
        "\nWhat the last token attends to; --json has all tokens\n" + textOf(table, tokensShown);
}

Report headCommand(Context& context, const HeadOptions& own) {
    const ProbeRunPtr run = probesOf(context);
    const ProbeResult& result = run->result;
    const HeadId head = own.head.empty() ? result.best() : parseAt(result.site, own.head);
    requireAt(result.site, result.grid, head);
    const HeadProbe& probe = result.at(head);
    const std::vector<HeadId> ranking = result.ranking();
    const auto rank = std::ranges::find(ranking, head) - ranking.begin() + 1;
    Report report{{{"run", run->id},
                   {"layer", head.layer},
                   {"head", head.head},
                   {"rank", rank},
                   {"accuracy", probe.select.accuracy},
                   {"test_accuracy", probe.test.accuracy}},
                  concat(result.label(head), ", rank ", rank, " of ", ranking.size(),
                         "\nSelect: ", probe.select.text(), ", n = ", probe.select.rows,
                         "\nTest: ", probe.test.text(), ", n = ", probe.test.rows, "\n")};
    addMaps(report, context, run, head);
    if (own.examples > 0) {
        addExamples(report, context, *run, head, own.examples);
    }
    if (own.tokens > 0 && (!run->ofEncoder || context.options.given.contains("--tokens"))) {
        addTokens(report, context, *run, head, own.tokens);
    }
    if (own.prompt || own.example) {
        addAttention(report, context, *run, head, own);
    }
    return report;
}

Report mapCommand(Context& context, const MapOptions& own) {
    const ProbeRunPtr probes = probesOf(context);
    const Options& options = context.options;
    const Steering steering{.alpha = options.alpha.value_or(defaultAlpha),
                            .topK = own.top,
                            .direction = options.direction.value_or(DirectionKind::MassMean)};
    return reportOn(*mapHeads(
        context.workbench,
        {modelOf(context, *probes), probes->id, own.kind, steering, own.samples, options.seed},
        context.progress()));
}

/// `ignored` are the steering flags that mean nothing to the command.
void addRunAndDirection(Flags flags, Options& options, std::initializer_list<const char*> ignored) {
    for (const char* flag : ignored) {
        addIgnoredFlag(flags, options, flag);
    }
    flags.add("--run", options.run, "The probe run (default: the latest)");
    flags.addChoice<DirectionKind>("--direction", options.direction, "(default: mass-mean)");
}

} // namespace

Report reportOn(const HeadMapRun& map) {
    constexpr std::size_t headsShown = 10;
    Json json{{"run", map.id},    {"probe_run", map.probes->id}, {"kind", nameOf(map.request.kind)},
              {"n", map.samples}, {"baseline", map.baseline},    {"verdict", map.verdict()}};
    const HeadGrid& grid = map.probes->result.grid;
    for (int index = 0; index < grid.count(); ++index) {
        const int layer = grid.at(index).layer;
        json["value"][layer].push_back(map.cells[index].value);
        json["low"][layer].push_back(map.cells[index].low);
        json["high"][layer].push_back(map.cells[index].high);
    }
    return {json, concat(map.title(), "\n", printable(map.legend()), "\n\n",
                         textOf(map.table(), headsShown), "\n", map.verdict(), "\n")};
}

void addHeadCommands(CommandLine& line) {
    constexpr unsigned uses = Uses::Session | Uses::Model | Uses::Running | Uses::Grid;
    constexpr int most = 1'000'000;
    Options& options = line.options();

    const auto one = std::make_shared<HeadOptions>();
    Flags head = line.add(
        "head", "One head's examples, tokens and attention",
        [one](Context& context) { return headCommand(context, *one); }, uses);
    head.add("name", one->head, "As in L14H7, or L14 for a layer (default: the best)");
    addRunAndDirection(head, options, {"--heads", "--alpha", "--positions"});
    head.add("--examples", one->examples, "How many in each list (default: 5)").within(0, most);
    head.add("--tokens", one->tokens,
             "How many promoted and suppressed tokens; 0 needs no model (default: 10)")
        .within(0, most);
    head.add("--prompt", one->prompt, "Show the attention on this text");
    head.addCount("--example", one->example, "Show the attention on this example, from 1")
        .excludes("--prompt");
    addFramingFlags(head, one->framing);

    const auto all = std::make_shared<MapOptions>();
    Flags map = line.add(
        "map", "Every head's stability, or its effect on held-out texts",
        [all](Context& context) { return mapCommand(context, *all); }, uses);
    map.addChoice<HeadMapKind>("kind", all->kind, "stability, steer, random or ablate",
                               {"stability", "steer", "random", "ablate"})
        .required();
    addRunAndDirection(map, options, {"--positions"});
    map.addCount("--heads", all->top, "Stability's K (default: the top 5%)");
    map.add("--alpha", options.alpha,
            concat("The strength of steer and random (default: ", defaultAlpha, ")"));
    map.addCount("--samples", all->samples,
                 "Resampled splits (default: 20), or test groups (default: 32)");
}

} // namespace headway::cli
