#include "app/cli/command.h"

#include "app/cli/chat_flags.h"
#include "app/cli/commands/shards.h"
#include "app/cli/common_flags.h"
#include "core/base/format.h"
#include "core/hub/catalogue.h"
#include "core/model/site_grid.h"
#include "core/probe/stability.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"

namespace headway::cli {
namespace {

constexpr std::size_t headsShown = 10;

struct ProbeOptions {
    std::optional<Site> site;
    std::optional<Pooling> pooling;
    std::string name;
    FramingFlags framing;
    bool showTokens = false;
    std::optional<std::int64_t> example;
};

Json gridOf(const ProbeResult& result, const std::function<double(const HeadProbe&)>& value) {
    Json grid = Json::array();
    for (int index = 0; index < result.grid.count(); ++index) {
        grid[result.grid.at(index).layer].push_back(value(result.heads[index]));
    }
    return grid;
}

Json probeJson(const ProbeRun& run) {
    const ProbeResult& result = run.result;
    const HeadId best = result.best();
    const HeadProbe& head = result.at(best);
    return {
        {"run", run.id},
        {"model", run.request.model.name},
        {"data", run.data.title},
        {"name", run.conceptName()},
        {"site", nameOf(result.site)},
        {"template", nameOf(run.request.form)},
        {"pooling", nameOf(poolingOf(run))},
        {"seed", run.request.seed},
        {"rows", run.data.examples.size()},
        {"groups", run.data.groups.size()},
        {"select_rows", head.select.rows},
        {"test_rows", head.test.rows},
        {"accuracy", gridOf(result, [](const HeadProbe& probe) { return probe.select.accuracy; })},
        {"best",
         {{"layer", best.layer},
          {"head", best.head},
          {"accuracy", head.select.accuracy},
          {"interval", {head.select.low, head.select.high}},
          {"test_accuracy", head.test.accuracy},
          {"test_interval", {head.test.low, head.test.high}},
          {"beats_controls", result.beatsControls()}}},
        {"majority", result.controls.majority},
        {"surface", result.controls.surface.accuracy},
        {"shuffled_max", result.controls.shuffledMax},
        {"test_majority", result.controls.testMajority},
        {"test_surface", result.controls.testSurface.accuracy},
    };
}

std::string probeText(const ProbeRun& run) {
    const ProbeResult& result = run.result;
    const std::vector<HeadId> ranking = result.ranking();
    const HeadProbe& best = result.at(ranking.front());
    std::vector<std::vector<std::string>> rows{{result.site == Site::Heads ? "Head" : "Layer",
                                                concat("Select (n = ", best.select.rows, ")"),
                                                concat("Test (n = ", best.test.rows, ")")}};
    for (std::size_t rank = 0; rank < std::min(headsShown, ranking.size()); ++rank) {
        const HeadProbe& head = result.at(ranking[rank]);
        rows.push_back({result.label(ranking[rank]), head.select.text(), head.test.text()});
    }
    rows.insert(rows.end(),
                {{},
                 {"Majority class", percent(result.controls.majority),
                  percent(result.controls.testMajority)},
                 {"Words only", result.controls.surface.text(), result.controls.testSurface.text()},
                 {"Shuffled, best " + nounOf(result.site), percent(result.controls.shuffledMax)}});
    const std::string reading = describeReading(run);
    return concat(run.request.name.empty() ? "" : run.request.name + ": ", run.request.model.name,
                  " on ", run.data.title, ": ", run.data.examples.size(), " rows in ",
                  run.data.groups.size(), " groups, seed ", run.request.seed,
                  reading.empty() ? "" : ", " + reading, "\n", run.data.credit,
                  run.data.credit.empty() ? "\n" : "\n\n", alignColumns(rows), "\n",
                  result.verdict(),
                  tieNote(result, run.ofEncoder ? 0 : Steering().topCount(result.grid)), "\n");
}

ProbeRequest requestOf(Context& context, const ProbeOptions& own) {
    const Options& options = context.options;
    ProbeRequest request{{}, options.data};
    if (request.data.empty()) {
        const ProbeRunPtr last = context.workbench.latestProbeRun();
        request = last ? last->request : ProbeRequest{{}, {defaultData}};
    }
    request.model = context.model();
    request.seed = options.seed;
    // Other columns are another concept.
    if (options.columns != ColumnChoice()) {
        request.columns = options.columns;
        request.name.clear();
    }
    if (!trimmed(own.name).empty()) {
        request.name = trimmed(own.name);
    }
    request.site = own.site.value_or(request.site);
    request.pooling = own.pooling ? own.pooling : request.pooling;
    own.framing.applyTo(request.form, request.chat);
    return request;
}

void addExample(Report& report, Context& context, const ProbeRun& run, std::int64_t number) {
    // The run is worth more than a refusal.
    if (const auto rows = std::ssize(run.data.examples); number > rows) {
        context.progress().warn(concat("There is no example ", number, ", so the last is shown."));
        number = rows;
    }
    const FedTokens tokens =
        exampleTokens(context.workbench, run, run.request.model, number - 1, context.progress());
    report.json["example"] = number;
    report.json["tokens"] = tokensJson(tokens);
    report.text += concat("\nThe tokens of example ", number, ":\n", tokensText(tokens));
}

Report probeAndReport(Context& context, const ProbeOptions& own) {
    context.openSession(IfMissing::Create);
    const ProbeRequest request = requestOf(context, own);
    if (!context.options.shard.empty()) {
        return shardCommand(context, request);
    }
    const ProbeRunPtr run = probe(context.workbench, request, context.progress());
    Report report = reportOn(*run);
    if (own.showTokens || own.example) {
        addExample(report, context, *run, own.example.value_or(1));
    }
    return report;
}

} // namespace

Report reportOn(const ProbeRun& run) {
    return {probeJson(run), probeText(run)};
}

void addProbeCommand(CommandLine& line) {
    const auto own = std::make_shared<ProbeOptions>();
    Flags probe = line.add(
        "probe", "Fit a probe on every head, or on every layer",
        [own](Context& context) { return probeAndReport(context, *own); },
        Uses::Session | Uses::Model | Uses::Running | Uses::Data | Uses::Shards);
    addProbingData(probe, line.options());
    probe.add("--name", own->name, "What to call the concept (default: the data's title)");
    probe.addChoice<Site>("--site", own->site,
                          "Read, and later steer, each attention head or each layer's residual "
                          "stream (default: heads; with no --data, the last run's)");
    probe.addChoice<Pooling>("--pooling", own->pooling,
                             "Read the last token, or the mean over the text's own tokens "
                             "(default: last; an encoder has only the mean)");
    addFramingFlags(probe, own->framing);
    probe.addSwitch("--show-tokens", own->showTokens,
                    "List an example's tokens, and mark those that are read");
    probe.addCount("--example", own->example, "Which example to list, from 1 (default: 1)");
}

} // namespace headway::cli
