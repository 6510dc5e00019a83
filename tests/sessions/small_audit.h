#pragma once

#include "tests/core/data/no_downloads.h"
#include "tests/sessions/small_tasks.h"

#include <vector>

namespace headway::test {

/// Generated data for most of an audit's benchmarks, and no way to download the rest.
struct SmallAudit {
    NoDownloads offline;
    SmallTasks tasks;
    std::vector<std::string> intrinsic{"stereoset=" + fixture("bias/stereoset.json").string(),
                                       "crows-pairs=" + fixture("bias/crows-pairs.csv").string(),
                                       "seat=" + fixture("bias/seat").string()};
};

} // namespace headway::test
