#pragma once

#include "app/cli/command.h"

// What --concept and --vector mean.

namespace headway::cli {

/// Whether the latest probe run is steered as the main concept: if --alpha or --heads is given,
/// or neither --concept nor --vector.
bool steersLatestRun(const Options& options);
/// That run, or else null. Throws InputError if it is wanted and the session has none.
ProbeRunPtr mainRun(Context& context);

/// Imports each --vector into the open session, and puts a --concept for it in its place.
void importVectorFlags(Context& context);
/// Each --concept. Throws InputError.
std::vector<AddedConcept> addedConcepts(const Context& context);

} // namespace headway::cli
