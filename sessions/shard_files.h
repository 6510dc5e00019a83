#pragma once

#include "sessions/run_identity.h"
#include "sessions/split_job.h"

namespace headway {

struct ShardFile : ShardRun {
    Path file;
    RunIdentity identity;

    /// "shard 1/4 (parts/b.headway)"
    std::string title() const;
};

/// The shards of the latest job that a session has worked on, each one once. A finished attempt
/// goes before a later one that is not.
std::vector<ShardFile> readShards(const Path& file);

/// The shards in the files, and in the folders' .headway files, in their order. Throws InputError
/// unless they are all of one job, finished, and each there once.
std::vector<ShardFile> completeShards(const std::vector<Path>& sources, const Progress& progress);

} // namespace headway
