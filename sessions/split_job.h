#pragma once

#include "sessions/shard.h"
#include "sessions/workbench.h"

// A shard does its share of a job's costly part, and keeps that in its session's caches, under the
// keys that the whole job would look for. Merging gathers those caches and runs the whole job.

namespace headway {

struct AuditRequest;
struct BiasRequest;
struct EvaluationRequest;
struct SweepRequest;

/// A job that has read and checked its inputs. It refers to the workbench and the progress that it
/// was made with.
struct SplitJob {
    /// Its kind, request, seed, model and fingerprints, as the whole run records them.
    RunRecord record;
    /// Stands for what else the model reads, such as the primer.
    std::string texts;
    std::function<void(const Shard&)> work;
    /// Of a probe run's activations, of which each shard stores its rows under partKey.
    std::string activationsKey{};
    Shape activationsShape{};
};

// Each is in the file of its job.
SplitJob splitJob(Workbench& workbench, const ProbeRequest& request, const Progress& progress);
SplitJob splitJob(Workbench& workbench, const SweepRequest& request, const Progress& progress);
SplitJob splitJob(Workbench& workbench, const EvaluationRequest& request, const Progress& progress);
SplitJob splitJob(Workbench& workbench, const BiasRequest& request, const Progress& progress);
SplitJob splitJob(Workbench& workbench, const AuditRequest& request, const Progress& progress);

/// Does the shard's work, and records it as a run of the kind Shard. Asking again resumes it.
RunRecord runShard(Workbench& workbench, const SplitJob& job, const Shard& shard);

/// A run of the kind Shard, read back.
struct ShardRun {
    Shard shard;
    /// With the kind and the request of the whole job.
    RunRecord job;
    std::string texts;
};
/// Oldest first.
std::vector<ShardRun> listShards(Database& database);

} // namespace headway
