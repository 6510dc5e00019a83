#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "core/base/format.h"
#include "core/hub/catalogue.h"
#include "sessions/probing.h"

namespace headway::cli {
namespace {

constexpr std::size_t headsShown = 10;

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
    std::vector<std::vector<std::string>> rows{{"Head",
                                                concat("Select (n = ", best.select.rows, ")"),
                                                concat("Test (n = ", best.test.rows, ")")}};
    for (std::size_t rank = 0; rank < std::min(headsShown, ranking.size()); ++rank) {
        const HeadProbe& head = result.at(ranking[rank]);
        rows.push_back({ranking[rank].name(), head.select.text(), head.test.text()});
    }
    rows.insert(rows.end(),
                {{},
                 {"Majority class", percent(result.controls.majority),
                  percent(result.controls.testMajority)},
                 {"Words only", result.controls.surface.text(), result.controls.testSurface.text()},
                 {"Shuffled, best head", percent(result.controls.shuffledMax)}});
    return concat(run.request.model.name, " on ", run.data.title, ": ", run.data.examples.size(),
                  " rows in ", run.data.groups.size(), " groups, seed ", run.request.seed, "\n",
                  run.data.credit, run.data.credit.empty() ? "\n" : "\n\n", alignColumns(rows),
                  "\n", result.verdict(), "\n");
}

} // namespace

Report reportOn(const ProbeRun& run) {
    return {probeJson(run), probeText(run)};
}

Report probeCommand(Context& context) {
    context.openSession(IfMissing::Create);
    ProbeRequest request{context.model(), context.options.data, context.options.seed,
                         context.options.columns};
    if (request.data.empty()) {
        const ProbeRunPtr last = context.workbench.latestProbeRun();
        request.data = last ? last->request.data : std::vector<std::string>{defaultData};
    }
    return reportOn(*probe(context.workbench, request, context.progress()));
}

void addProbeCommand(CommandLine& line) {
    const Flags probe = line.add("probe", "Fit a probe on every head", probeCommand,
                                 Uses::Session | Uses::Model | Uses::Running | Uses::Data);
    addProbingData(probe, line.options());
}

} // namespace headway::cli
