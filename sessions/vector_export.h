#pragma once

#include "sessions/workbench.h"

namespace headway {

/// Writes wholeShift() as `shift`, with what it was made from. `run` may be null if `steering` has
/// added concepts.
void exportShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Path& file,
                 const Progress& progress);

/// Puts the Python that applies a vector file in that file's folder, as headway_steering.py, and
/// returns its path. If another file has that name, it gets a number.
Path writeSnippetBeside(const Path& file);

} // namespace headway
