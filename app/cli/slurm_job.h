#pragma once

#include "core/base/files.h"
#include "core/base/shell.h"

#include <array>
#include <string>
#include <vector>

// A job that runs as a Slurm array of shards and a merge. All that is known of it lies in its
// folder, SESSION.jobs/NUMBER: two scripts, job.json, each shard's session and log, and the result.

namespace headway::cli {

using Words = std::vector<std::string>;

/// A part has failed if it has not finished and is not in Slurm's queue.
enum class PartState { Queued, Running, Finished, Failed };
constexpr auto enumNames(PartState /*tag*/) {
    return std::array{"queued", "running", "finished", "failed"};
}

struct SlurmJob {
    /// One that is not stored yet, with the number after the session's latest.
    static SlurmJob next(const Path& session);
    /// The one of that number, or for 0 the latest. Throws InputError if there is none.
    static SlurmJob load(const Path& session, int number);

    /// `arguments` are headway's, without --session and --shard.
    std::string shardScript(const Words& arguments) const;
    std::string mergeScript(const Words& arguments) const;
    Words arrayCommand(const std::vector<int>& shards) const;
    /// `dependency` is as sbatch takes it, and may be empty.
    Words mergeCommand(const std::string& dependency) const;

    struct Status {
        std::vector<PartState> shards;
        PartState merge = PartState::Failed;
    };
    /// Asks squeue, and the sessions of the shards that it does not list.
    Status status() const;
    /// Queues the shards that have failed, and a merge that waits for all that have not finished.
    void queue(const Status& status);

    /// What each shard's session starts as, if it is there.
    Path baseFile() const { return folder / "base.sqlite"; }
    Path shardFile(int index, const char* extension) const;
    Path resultFile() const { return folder / "result.json"; }

    Path session;
    int number = 0;
    Path folder;
    Words sbatchOptions{};
    /// For each shard, the array that it was last queued in.
    Words arrays{};
    std::string merge{};
};

} // namespace headway::cli
