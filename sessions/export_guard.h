#pragma once

#include "sessions/workbench.h"

namespace headway {

/// Throws InputError if writing to `file` would destroy what exports are made from: the open
/// session, a file of a model, or a file that one of the session's runs read.
void requireNotASource(const Workbench& workbench, const Path& file);
/// The same, for a thread that has the session's list of runs and not its database.
void requireNotASource(const Path& session, const std::vector<RunRecord>& runs, const Path& file);

} // namespace headway
