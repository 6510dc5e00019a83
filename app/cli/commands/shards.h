#pragma once

#include "app/cli/command.h"
#include "sessions/split_job.h"

namespace headway::cli {

/// Does the share of the job that --shard names.
Report runAsShard(Context& context, const SplitJob& job);

template <typename Request>
Report shardCommand(Context& context, const Request& request) {
    return runAsShard(context, splitJob(context.workbench, request, context.progress()));
}

} // namespace headway::cli
