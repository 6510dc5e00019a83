#pragma once

#include "core/data/dataset.h"
#include "sessions/store/session_file.h"

#include <cstdint>

namespace headway {

/// Returns the data's id, and stores it unless the session already holds it.
std::int64_t storeDataset(Database& database, const Dataset& data);
Dataset loadDataset(Database& database, std::int64_t id);

} // namespace headway
