#pragma once

#include "core/base/json.h"
#include "sessions/workbench.h"

namespace headway {

using Indices = std::vector<std::size_t>;
/// Takes a place in the list of what is missing.
using Deliver = std::function<void(std::size_t, Json)>;
using Measure = std::function<void(const Indices& missing, const Deliver&)>;

/// Each key's value: from the session, or else from `measure`, which gets each missing key once.
/// What it delivers is stored as it comes, and also if it is cancelled.
std::vector<Json> remembered(Workbench& workbench, const std::vector<std::string>& keys,
                             const Measure& measure);

} // namespace headway
