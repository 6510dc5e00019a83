#include "app/cli/slurm_job.h"

#include "app/cli/child_process.h"
#include "core/base/digits.h"
#include "core/base/error.h"
#include "core/base/format.h"
#include "sessions/shard_files.h"

#include <algorithm>
#include <cstring>
#include <set>

namespace headway::cli {
namespace fs = std::filesystem;
namespace {

/// Returns what it printed. Its own complaints go to standard error.
std::string callSlurm(const Words& command) {
    const ChildOutcome outcome = runChild(command);
    if (outcome.startError != 0) {
        throw InputError(
            concat("Cannot run ", command[0], ": ", std::strerror(outcome.startError), "."),
            "Use a machine that has Slurm's commands, such as the cluster's login node.");
    }
    if (outcome.status != 0) {
        throw Error(concat("Slurm refused this: ", shellLine(command)),
                    "Its reason is above. Check the --sbatch options, and that the cluster is up.");
    }
    return outcome.output;
}

/// Returns the job's id.
std::string callSbatch(const Words& command) {
    const std::string output(trimmed(callSlurm(command)));
    // A site may print a greeting first, and the cluster's name may follow the id.
    const std::string line = output.substr(output.rfind('\n') + 1);
    std::string id = line.substr(0, line.find(';'));
    if (!isDigits(id)) {
        throw Error(concat("sbatch named no job, and said \"", output, "\"."),
                    "See with squeue whether it was queued, and check the --sbatch options.");
    }
    return id;
}

Path jobsFolder(const Path& session) {
    return fs::absolute(session).lexically_normal() += ".jobs";
}

int latestNumber(const Path& session) {
    int latest = 0;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(jobsFolder(session), absent)) {
        latest = std::max(latest, smallNumber(entry.path().filename()).value_or(0));
    }
    return latest;
}

SlurmJob numbered(const Path& session, int number) {
    return {fs::absolute(session).lexically_normal(), number, jobsFolder(session) / concat(number)};
}

void store(const SlurmJob& job) {
    const Json state{{"sbatch", job.sbatchOptions}, {"arrays", job.arrays}, {"merge", job.merge}};
    writeFile(job.folder / "job.json", dumpJson(state, 2) + "\n");
}

/// Relative paths among the arguments mean what they did when the job was submitted.
std::string scriptHead() {
    return concat("#!/bin/sh\nset -eu\n", shellLine({"cd", fs::current_path()}), "\n");
}

std::string headwayLine(Words arguments) {
    arguments.insert(arguments.begin(), fs::read_symlink("/proc/self/exe"));
    return shellLine(arguments);
}

Words sbatchCommand(const SlurmJob& job, const std::string& part, const Words& fixed) {
    Words command{"sbatch", "--job-name=headway-" + part};
    command.insert(command.end(), job.sbatchOptions.begin(), job.sbatchOptions.end());
    command.insert(command.end(), fixed.begin(), fixed.end());
    command.insert(command.end(),
                   {"--parsable", "--open-mode=append", job.folder / (part + ".sh")});
    return command;
}

/// `name` may hold sbatch's patterns, which the folder's path must not be read as.
std::string logOption(const Path& folder, const std::string& name) {
    std::string option = "--output=";
    for (const char c : folder.string()) {
        if (c == '\\') {
            throw InputError(concat("Slurm cannot write logs in ", folder.string(), "."),
                             "Give the session a path without a backslash.");
        }
        option.append(c == '%' ? 2 : 1, c);
    }
    return concat(option, "/", name);
}

/// Such as "0-3,7".
std::string rangesOf(const std::vector<int>& rising) {
    Words ranges;
    for (std::size_t first = 0, last = 0; first < rising.size(); first = ++last) {
        while (last + 1 < rising.size() && rising[last + 1] == rising[last] + 1) {
            ++last;
        }
        ranges.push_back(concat(rising[first], last > first ? concat("-", rising[last]) : ""));
    }
    return join(ranges, ",");
}

bool hasFinished(const Path& file, int index) {
    try {
        return std::ranges::any_of(readShards(file), [&](const ShardFile& found) {
            return found.shard.index == index && found.job.status == RunStatus::Finished;
        });
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

SlurmJob SlurmJob::next(const Path& session) {
    return numbered(session, latestNumber(session) + 1);
}

SlurmJob SlurmJob::load(const Path& session, int number) {
    SlurmJob job = numbered(session, number > 0 ? number : latestNumber(session));
    const Path file = job.folder / "job.json";
    if (!fs::exists(file)) {
        throw InputError(concat("No job", number > 0 ? concat(" ", number) : "",
                                " was submitted for ", session.string(), "."),
                         concat("Give the --session that `submit` had. Its jobs are in ",
                                jobsFolder(session).string(), "."));
    }
    const Json state = readJsonFile(file);
    try {
        state.at("sbatch").get_to(job.sbatchOptions);
        state.at("arrays").get_to(job.arrays);
        state.at("merge").get_to(job.merge);
    } catch (const Json::exception&) {
        throw InputError(file.string() + " is damaged.",
                         "Submit the job again, or merge its folder with `headway merge`.");
    }
    return job;
}

Path SlurmJob::shardFile(int index, const char* extension) const {
    return folder / concat("shard-", index, extension);
}

std::string SlurmJob::shardScript(const Words& arguments) const {
    return concat(scriptHead(), "base=", shellWord(baseFile()), "\n",
                  "part=", shellWord(folder / "shard-"), "$SLURM_ARRAY_TASK_ID.headway\n",
                  "if [ -e \"$base\" ] && [ ! -e \"$part\" ]; then\n"
                  "    cp \"$base\" \"$part.copy\"\n"
                  "    mv \"$part.copy\" \"$part\"\n"
                  "fi\n"
                  "exec ",
                  headwayLine(arguments), " --session \"$part\" --shard \"$SLURM_ARRAY_TASK_ID/",
                  arrays.size(), "\"\n");
}

std::string SlurmJob::mergeScript(const Words& arguments) const {
    Words all{"merge", "--json", "--session", session, folder};
    all.insert(all.end(), arguments.begin(), arguments.end());
    const std::string partial = resultFile() += ".partial";
    return concat(scriptHead(), headwayLine(all), " >", shellWord(partial), "\n",
                  shellLine({"mv", partial, resultFile()}), "\n",
                  shellLine({"rm", "-f", baseFile()}), "\n");
}

Words SlurmJob::arrayCommand(const std::vector<int>& shards) const {
    return sbatchCommand(*this, "shard",
                         {"--array=" + rangesOf(shards), logOption(folder, "shard-%a.log")});
}

Words SlurmJob::mergeCommand(const std::string& dependency) const {
    Words fixed{logOption(folder, "merge.log")};
    if (!dependency.empty()) {
        fixed.insert(fixed.end(), {"--dependency=" + dependency, "--kill-on-invalid-dep=yes"});
    }
    return sbatchCommand(*this, "merge", fixed);
}

SlurmJob::Status SlurmJob::status() const {
    if (fs::exists(resultFile())) {
        return {std::vector(arrays.size(), PartState::Finished), PartState::Finished};
    }
    // Before the files are read: what has left the queue has written all that it will.
    std::map<std::string, PartState> queued;
    std::istringstream lines(
        callSlurm({"squeue", "--me", "--all", "--array", "--noheader", "--format=%i %T"}));
    for (std::string id, state; lines >> id >> state;) {
        queued[id] = state == "PENDING" ? PartState::Queued : PartState::Running;
    }
    const auto stateOf = [&](const std::string& id, const auto& finished) {
        if (queued.contains(id)) {
            return queued.at(id);
        }
        return finished() ? PartState::Finished : PartState::Failed;
    };
    Status status{.merge = stateOf(merge, [&] { return fs::exists(resultFile()); })};
    for (int index = 0; index < std::ssize(arrays); ++index) {
        status.shards.push_back(stateOf(concat(arrays[index], "_", index), [&] {
            return hasFinished(shardFile(index, ".headway"), index);
        }));
    }
    return status;
}

void SlurmJob::queue(const Status& status) {
    std::vector<int> failed;
    std::set<std::string> awaited;
    for (int index = 0; index < std::ssize(arrays); ++index) {
        if (status.shards[index] == PartState::Failed) {
            failed.push_back(index);
        } else if (status.shards[index] != PartState::Finished) {
            // With a failed task in it, that array will never end well as a whole.
            awaited.insert("afterany:" + arrays[index]);
        }
    }
    if (!failed.empty()) {
        const std::string array = callSbatch(arrayCommand(failed));
        for (const int index : failed) {
            arrays[index] = array;
        }
        store(*this);
        awaited.insert("afterok:" + array);
    }
    if (status.merge != PartState::Failed) {
        // It may have ended by now.
        runChild({"scancel", "--quiet", merge});
    }
    try {
        merge = callSbatch(mergeCommand(join({awaited.begin(), awaited.end()}, ",")));
    } catch (const Error& error) {
        throw Error("The shards are queued or done, but the merge is not queued. " + error.cause(),
                    error.remedy() + " Then use `headway submit --requeue`.");
    }
    store(*this);
}

} // namespace headway::cli
