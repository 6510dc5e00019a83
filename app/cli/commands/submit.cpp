#include "app/cli/arguments.h"
#include "app/cli/child_process.h"
#include "app/cli/command.h"
#include "app/cli/repeated_text.h"
#include "app/cli/slurm_job.h"
#include "core/base/error.h"
#include "core/base/memory.h"
#include "core/data/messages.h"
#include "sessions/shard.h"

#include <algorithm>
#include <numeric>

namespace headway::cli {
namespace fs = std::filesystem;
namespace {

constexpr const char* example = "headway submit --session S --shards 4 -- sweep --model M";

struct SubmitOptions {
    Words command; ///< What follows "--".
    int shards = 0;
    RepeatedText sbatch;
    bool dryRun = false;
    bool status = false;
    bool requeue = false;
    int job = 0;
};

void checkUsage(const Options& options, const SubmitOptions& own) {
    const std::set<std::string> taken{"--session", "--json",   "--shards",  "--sbatch",
                                      "--dry-run", "--status", "--requeue", "--job"};
    for (const std::string& flag : options.given) {
        if (!taken.contains(flag)) {
            throw InputError(flag + " belongs to the job's command.", "Put it after the --.");
        }
    }
    for (const std::string& option : own.sbatch.values) {
        if (!option.starts_with('-') || option == "--") {
            throw InputError(excerpt(option) + " is not an option of sbatch.",
                             "Write each one whole, as in --sbatch=--time=2:00:00.");
        }
    }
    const bool looksBack = own.status || own.requeue;
    if (options.session.empty() || looksBack != own.command.empty() ||
        looksBack != (own.shards == 0) || (!looksBack && own.job != 0)) {
        throw InputError("`submit` takes --session, and then either --shards and a command after "
                         "--, or one of --status and --requeue.",
                         concat("For example: ", example));
    }
}

/// Parses the command as a shard will, so that bad usage shows now and not in the queue.
Options optionsOfJob(const Words& command) {
    Words words{"headway"};
    words.insert(words.end(), command.begin(), command.end());
    words.insert(words.end(), {"--shard", "0/1"});
    const Invocation job =
        parseArguments(static_cast<int>(words.size()), argumentPointers(words).data());
    if (!job.command || job.options.shard.empty()) {
        throw InputError("The job's command cannot be run as a shard, so nothing was queued.",
                         concat("Correct it, and leave --shard out. For example: ", example));
    }
    if (!job.options.session.empty()) {
        throw InputError("Each shard gets a session of its own, so the job's command takes none.",
                         "Put --session before the --.");
    }
    return job.options;
}

Report reportOn(const SlurmJob& job, const SlurmJob::Status& status) {
    Json shards = Json::array();
    std::vector<Words> rows{{"Part", "Slurm job", "State", "Log"}};
    const auto describe = [&](const std::string& part, const std::string& id, PartState state,
                              const Path& log) {
        rows.push_back({part, id, nameOf(state), log.filename()});
        return Json{{"slurm_job", id}, {"state", nameOf(state)}, {"log", log.string()}};
    };
    const int count = static_cast<int>(status.shards.size());
    for (int index = 0; index < count; ++index) {
        shards.push_back(describe("Shard " + Shard{index, count}.name(),
                                  concat(job.arrays[index], "_", index), status.shards[index],
                                  job.shardFile(index, ".log")));
    }
    const Json merge = describe("Merge", job.merge, status.merge, job.folder / "merge.log");
    const bool failed = status.merge == PartState::Failed ||
                        std::ranges::count(status.shards, PartState::Failed) > 0;
    std::string next = failed ? "See the logs. `headway submit --requeue` runs what failed again."
                              : "`headway submit --status` follows it.";
    if (status.merge == PartState::Finished) {
        next = concat("The result is in ", job.session.string(), ".");
    }
    return {{{"job", job.number},
             {"folder", job.folder.string()},
             {"shards", shards},
             {"merge", merge}},
            concat("Job ", job.number, ", in ", job.folder.string(), "\n\n", alignColumns(rows),
                   "\n", next, "\n")};
}

Report queueAndReport(SlurmJob& job, SlurmJob::Status status) {
    job.queue(status);
    std::ranges::replace(status.shards, PartState::Failed, PartState::Queued);
    status.merge = PartState::Queued;
    return reportOn(job, status);
}

Report dryRun(const SlurmJob& job, const std::string& shardScript, const std::string& mergeScript) {
    std::vector<int> all(job.arrays.size());
    std::iota(all.begin(), all.end(), 0);
    const Words array = job.arrayCommand(all);
    const Words merge = job.mergeCommand("afterok:ARRAY");
    return {{{"folder", job.folder.string()},
             {"shard_script", shardScript},
             {"merge_script", mergeScript},
             {"commands", Json::array({array, merge})}},
            concat("# shard.sh\n", shardScript, "\n# merge.sh\n", mergeScript, "\n",
                   shellLine(array), "\n", shellLine(merge), "\n")};
}

Report submit(Context& context, const SubmitOptions& own) {
    const int threads = optionsOfJob(own.command).compute.threads;
    SlurmJob job = SlurmJob::next(context.options.session);
    job.arrays.resize(own.shards);
    job.sbatchOptions = own.sbatch.values;
    if (threads > 0) {
        job.sbatchOptions.insert(job.sbatchOptions.begin(), concat("--cpus-per-task=", threads));
    }
    const std::string shardScript = job.shardScript(own.command);
    // Parsing the job's command has set its budget.
    const std::string mergeScript = job.mergeScript(
        memoryBudget() > 0 ? Words{"--memory-budget", concat(memoryBudget() / 1000 + 1, "kB")}
                           : Words());
    if (own.dryRun) {
        return dryRun(job, shardScript, mergeScript);
    }
    if (fs::exists(job.session)) {
        context.openSession(IfMissing::Refuse);
    }
    if (job.number > 1 &&
        !fs::exists(job.folder.parent_path() / concat(job.number - 1) / "result.json")) {
        context.progress().warn(concat("Job ", job.number - 1,
                                       " is not merged, so this one starts without its result."));
    }
    if (!fs::create_directories(job.folder)) {
        throw Error("Another job is being submitted for this session.", "Try again.");
    }
    try {
        if (!context.workbench.session().path().empty()) {
            context.workbench.session().copyTo(job.baseFile());
        }
        writeFile(job.folder / "shard.sh", shardScript);
        writeFile(job.folder / "merge.sh", mergeScript);
        return queueAndReport(job, {std::vector(job.arrays.size(), PartState::Failed)});
    } catch (...) {
        std::error_code leftOver;
        if (job.arrays.front().empty()) {
            fs::remove_all(job.folder, leftOver);
        }
        throw;
    }
}

Report submitCommand(Context& context, const SubmitOptions& own) {
    checkUsage(context.options, own);
    if (!own.command.empty()) {
        return submit(context, own);
    }
    SlurmJob job = SlurmJob::load(context.options.session, own.job);
    const SlurmJob::Status status = job.status();
    if (own.status) {
        return reportOn(job, status);
    }
    if (status.merge != PartState::Failed &&
        std::ranges::count(status.shards, PartState::Failed) == 0) {
        context.console.say("Nothing has failed, so nothing was queued.");
        return reportOn(job, status);
    }
    std::ranges::copy(own.sbatch.values, std::back_inserter(job.sbatchOptions));
    return queueAndReport(job, status);
}

} // namespace

void addSubmitCommand(CommandLine& line, const std::vector<std::string>& command) {
    const auto own = std::make_shared<SubmitOptions>(SubmitOptions{command});
    Flags flags = line.add(
        "submit", "Queue a job's shards and their merge on Slurm",
        [own](Context& context) { return submitCommand(context, *own); }, Uses::Session);
    flags.add("--shards", own->shards, "How many to split the job into").within(1, Shard::most);
    flags.add("--sbatch", own->sbatch,
              "An option for sbatch, as in --sbatch=--time=2:00:00; may be repeated");
    flags.addSwitch("--dry-run", own->dryRun, "Print the scripts and the calls, and queue nothing");
    flags.addSwitch("--status", own->status, "Say how far a job has got")
        .excludes("--dry-run")
        .excludes("--sbatch");
    flags.addSwitch("--requeue", own->requeue, "Queue a job's failed shards again, and its merge")
        .excludes("--dry-run")
        .excludes("--status");
    flags.addCount("--job", own->job, "Which one, for those two (default: the session's latest)");
    flags.setFooter(concat("The job's command follows --, as in: ", example));
}

} // namespace headway::cli
