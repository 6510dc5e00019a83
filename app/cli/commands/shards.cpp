#include "app/cli/commands/shards.h"

#include "app/cli/bias_reports.h"
#include "app/cli/commands/audit.h"
#include "app/cli/evaluation_reports.h"
#include "sessions/merging.h"

namespace headway::cli {
namespace {

Report mergeCommand(Context& context, const std::vector<std::string>& sources) {
    const Options& options = context.options;
    if (options.session.empty()) {
        throw InputError("`merge` needs a session for the result.", "Add --session FILE.");
    }
    for (const char* flag : {"--revision", "--dtype", "--device", "--seed"}) {
        if (options.given.contains(flag)) {
            context.progress().warn(concat(flag, " has no effect here: the shards' own is used."));
        }
    }
    const MergedJob merged = mergeShards(
        context.workbench,
        {{sources.begin(), sources.end()}, options.session, options.model, options.compute.threads},
        context.progress());
    const auto describe = [](const auto& run) {
        if constexpr (std::is_same_v<decltype(*run), const BiasRun&>) {
            return reportOn(*run, run->request.benchmarks.size() > 1);
        } else {
            return reportOn(*run);
        }
    };
    Report report = std::visit(describe, merged.run);
    report.json["merged"] = {{"shards", merged.shards}, {"measured_again", merged.measuredAgain}};
    return report;
}

} // namespace

Report runAsShard(Context& context, const SplitJob& job) {
    const Shard shard = Shard::parse(context.options.shard);
    const RunRecord run = runShard(context.workbench, job, shard);
    return {{{"run", run.id},
             {"job", nameOf(job.record.kind)},
             {"shard", shard.index},
             {"shards", shard.count}},
            concat(run.summary, " is in ", context.options.session,
                   ". `headway merge` joins it with the others.\n")};
}

void addMergeCommand(CommandLine& line) {
    const auto sources = std::make_shared<std::vector<std::string>>();
    Flags flags = line.add(
        "merge", "Join a job's shards into the result of one run",
        [sources](Context& context) { return mergeCommand(context, *sources); },
        Uses::Session | Uses::Model | Uses::Running);
    flags.add("shards", *sources, "Their session files, or a folder of them").required();
    flags.setFooter("The job's settings are the shards'. --model is for a model that has moved.");
}

} // namespace headway::cli
