#include "sessions/shard_files.h"

#include "core/base/error.h"
#include "core/base/names.h"
#include "sessions/failure.h"
#include "sessions/store/caches.h"

#include <algorithm>
#include <set>

namespace headway {
namespace fs = std::filesystem;
namespace {

bool isFinished(const ShardFile& shard) {
    return shard.job.status == RunStatus::Finished;
}

std::vector<Path> sessionsIn(const Path& folder) {
    std::vector<Path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const Path& file = entry.path();
        if (file.extension() == ".headway" && !entry.is_directory() &&
            !file.filename().string().starts_with("._")) {
            files.push_back(file);
        }
    }
    std::ranges::sort(files);
    return files;
}

std::vector<ShardFile> shardsUnder(const Path& source, const Progress& progress) {
    const bool isFolder = fs::is_directory(source);
    std::vector<ShardFile> shards;
    for (const Path& file : isFolder ? sessionsIn(source) : std::vector{source}) {
        progress.step({"Reading the shards"});
        std::ranges::move(readShards(file), std::back_inserter(shards));
    }
    if (shards.empty()) {
        throw InputError(concat(source.string(), isFolder ? " has no .headway file with a shard."
                                                          : " holds no shard."),
                         "Name the sessions that were written with --shard. If one of those "
                         "commands failed, run it again.");
    }
    return shards;
}

/// Continues "Shard 1/4 …"; empty if both are of one job.
std::string mismatch(const ShardFile& shard, const ShardFile& first) {
    const RunRecord& job = shard.job;
    const std::string than = " than " + first.title();
    if (job.kind != first.job.kind) {
        return concat("is of another job", than, ": ", nameOf(job.kind), " instead of ",
                      nameOf(first.job.kind));
    }
    if (shard.shard.count != first.shard.count) {
        return "is of a job with another number of shards" + than;
    }
    if (job.modelFingerprint != first.job.modelFingerprint) {
        return concat("is of another model", than, ": ", job.model,
                      job.model == first.job.model ? ", but with other files or beside other models"
                                                   : " instead of " + first.job.model);
    }
    if (job.dataFingerprint != first.job.dataFingerprint) {
        return "is of other data" + than;
    }
    if (shard.identity != first.identity) {
        return concat("has other settings", than, ": ",
                      firstDifference(shard.identity, first.identity));
    }
    return shard.texts == first.texts ? "" : "read another primer, template or general text" + than;
}

void requireIntact(const ShardFile& shard) {
    std::string fault = "What it computed does not match its checksums.";
    try {
        if (matchesChecksums(SessionFile(shard.file, IfMissing::Refuse).database())) {
            return;
        }
    } catch (const std::exception&) {
        fault = currentFailure().cause;
    }
    throw InputError(concat("S", shard.title().substr(1), " is damaged. ", fault),
                     "Copy it again, or delete it and run that shard.");
}

InputError missingShards(const std::vector<int>& missing, int count,
                         const std::vector<ShardFile>& unfinished) {
    constexpr std::size_t listed = 20;
    std::vector<std::string> names;
    for (std::size_t i = 0; i < std::min(missing.size(), listed); ++i) {
        names.push_back(Shard{missing[i], count}.name());
    }
    std::string cause =
        concat(missing.size() == 1 ? "Shard " : "Shards ", join(names, ", "),
               missing.size() > listed ? concat(" and ", missing.size() - listed, " more") : "",
               missing.size() == 1 ? " is missing." : " are missing.");
    const auto tried = std::ranges::find_if(unfinished, [&](const ShardFile& one) {
        return one.shard.count == count && std::ranges::count(missing, one.shard.index) > 0;
    });
    if (tried != unfinished.end()) {
        const RunRecord& run = tried->job;
        cause += concat(" The status of ", tried->title(), " is ", nameOf(run.status), ".",
                        run.status == RunStatus::Failed ? " " + run.summary : "");
    }
    return {cause, concat("Name every shard's session. To make one, run the job with --shard ",
                          names.front(), "; if it was submitted, use `headway submit --requeue`.")};
}

} // namespace

std::string ShardFile::title() const {
    return concat("shard ", shard.name(), " (", file.string(), ")");
}

std::vector<ShardFile> readShards(const Path& file) {
    if (!fs::exists(file)) {
        throw InputError(concat("The shard's session ", file.string(), " is missing."),
                         "Check the path, or run that shard.");
    }
    // Opening it would make it a session.
    if (fs::is_empty(file)) {
        return {};
    }
    std::vector<ShardFile> shards;
    try {
        const SessionFile session(file, IfMissing::Refuse);
        std::vector<ShardRun> runs = listShards(session.database());
        std::ranges::reverse(runs);
        for (const ShardRun& run : runs) {
            ShardFile shard{run, file, identityOf(session.database(), run.job)};
            if (!shards.empty() && !mismatch(shard, shards.front()).empty()) {
                continue;
            }
            const auto later = std::ranges::find(shards, shard.shard.index,
                                                 [](const auto& one) { return one.shard.index; });
            if (later == shards.end()) {
                shards.push_back(std::move(shard));
            } else if (!isFinished(*later) && isFinished(shard)) {
                *later = std::move(shard);
            }
        }
    } catch (const std::exception&) {
        const Failure failure = currentFailure();
        throw InputError(concat("Cannot read a shard from ", file.string(), ". ", failure.cause),
                         "If it should hold one, copy it again, or delete it and run that shard.");
    }
    return shards;
}

std::vector<ShardFile> completeShards(const std::vector<Path>& sources, const Progress& progress) {
    std::vector<ShardFile> shards;
    std::vector<ShardFile> unfinished;
    for (const Path& source : sources) {
        for (ShardFile& shard : shardsUnder(source, progress)) {
            (isFinished(shard) ? shards : unfinished).push_back(std::move(shard));
        }
    }
    if (sources.empty()) {
        throw InputError("No shards were named.", "Name their sessions, or a folder of them.");
    }
    std::ranges::stable_sort(shards, {}, [](const ShardFile& one) { return one.shard.index; });
    const int count = (shards.empty() ? unfinished : shards).front().shard.count;
    std::vector<const ShardFile*> byIndex(count);
    for (const ShardFile& shard : shards) {
        if (const std::string fault = mismatch(shard, shards.front()); !fault.empty()) {
            throw InputError(concat("S", shard.title().substr(1), " ", fault, "."),
                             "Leave out the one that does not belong, or run it again with the "
                             "command and the files of the others.");
        }
        if (const ShardFile* same = std::exchange(byIndex[shard.shard.index], &shard)) {
            throw InputError(concat("Shard ", shard.shard.name(), " is repeated: it is given as ",
                                    same->file.string(), " and as ", shard.file.string(), "."),
                             concat("Name each shard once. Shard ", count, "/", count,
                                    " is the same as 0/", count, "."));
        }
    }
    std::vector<int> missing;
    for (int index = 0; index < count; ++index) {
        if (byIndex[index] == nullptr) {
            missing.push_back(index);
        }
    }
    if (!missing.empty()) {
        throw missingShards(missing, count, unfinished);
    }
    // A session's checksums cover all the shards that it holds.
    std::set<Path> checked;
    for (const ShardFile& shard : shards) {
        progress.step({"Checking the shards", shard.shard.index, count});
        if (checked.insert(shard.file).second) {
            requireIntact(shard);
        }
    }
    return shards;
}

} // namespace headway
