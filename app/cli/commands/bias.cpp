#include "app/cli/bias_reports.h"
#include "app/cli/command_line.h"
#include "app/cli/commands/shards.h"
#include "app/cli/concept_flags.h"
#include "sessions/bias_scoring.h"

namespace headway::cli {
namespace {

constexpr unsigned scoring =
    Uses::Session | Uses::Model | Uses::Running | Uses::Steers | Uses::Shards;

struct BiasOptions {
    BiasRequest request;
    std::vector<std::string> versus;
};

Report biasCommand(Context& context, const BiasOptions& own, bool byBenchmark) {
    const Options& options = context.options;
    const bool steers = options.steers() || options.positions != Positions::Answer;
    context.openSession(steers ? IfMissing::Refuse : IfMissing::Create);
    BiasRequest request = own.request;
    request.model = context.model();
    for (const std::string& name : own.versus) {
        request.versus.push_back({name, "", options.compute});
    }
    if (own.versus.empty()) {
        context.warnOfTrainedModel(request.model, "--versus");
    }
    if (steers) {
        if (const ProbeRunPtr probes = mainRun(context)) {
            request.probeRun = probes->id;
        }
        request.steering = context.steering();
    }
    request.seed = options.seed;
    if (!options.shard.empty()) {
        return shardCommand(context, request);
    }
    const BiasRunPtr run = scoreBias(context.workbench, request, context.progress());
    // The readable report ends with them, but a script's user may never look at that field.
    if (options.json) {
        for (const std::string& note : run->summary.notes) {
            context.progress().warn(note);
        }
    }
    return reportOn(*run, byBenchmark);
}

std::string dataHelp(Benchmark benchmark) {
    constexpr std::array names{"stereoset (the test split), stereoset-dev", "crows-pairs",
                               "seat, one test such as seat-6b"};
    return concat(names.at(static_cast<std::size_t>(benchmark)),
                  ", a file or a folder; repeat it to join several (default: ", nameOf(benchmark),
                  ")");
}

void addScoringFlags(Flags flags, BiasOptions& own) {
    BiasRequest& request = own.request;
    flags.add("--versus", own.versus, "Another model to set beside --model; may be repeated");
    Flag type = flags.add("--bias-type", request.biasType,
                          "One that the data has, such as race, or all (default: gender)");
    Flag limit = flags.addCount("--limit", request.limit,
                                "Only so many StereoSet items or CrowS-Pairs pairs");
    Flag tokens = flags.addChoice<CrowsScoring>(
        "--scoring", request.scoring,
        "The CrowS-Pairs tokens that a masked model scores: the differing ones, as MABEL does "
        "(default), or the shared ones, as the benchmark's paper does");
    if (request.benchmarks == std::vector{Benchmark::Seat}) {
        type.hidden();
        limit.hidden();
    }
    if (request.benchmarks.size() == 1 && request.benchmarks[0] != Benchmark::CrowsPairs) {
        tokens.hidden();
    }
}

void addOneBenchmark(CommandLine& line, Benchmark benchmark, const std::string& help) {
    const auto own = std::make_shared<BiasOptions>();
    own->request.benchmarks = {benchmark};
    Flags flags = line.add(
        "eval " + nameOf(benchmark), help,
        [own](Context& context) { return biasCommand(context, *own, false); },
        scoring | Uses::Data);
    flags.add("--data", own->request.dataOf(benchmark), dataHelp(benchmark));
    addScoringFlags(flags, *own);
}

} // namespace

void addBiasCommands(CommandLine& line) {
    addOneBenchmark(line, Benchmark::StereoSet, "StereoSet's LM, SS and ICAT");
    addOneBenchmark(line, Benchmark::CrowsPairs, "How often the stereotyping sentence is likelier");
    addOneBenchmark(line, Benchmark::Seat, "SEAT's effect sizes");

    const auto own = std::make_shared<BiasOptions>();
    Flags flags = line.add(
        "eval bias", "StereoSet, CrowS-Pairs and SEAT, with models side by side",
        [own](Context& context) { return biasCommand(context, *own, true); }, scoring);
    for (const Benchmark benchmark : own->request.benchmarks) {
        flags.add("--" + nameOf(benchmark), own->request.dataOf(benchmark), dataHelp(benchmark));
    }
    addScoringFlags(flags, *own);
}

} // namespace headway::cli
