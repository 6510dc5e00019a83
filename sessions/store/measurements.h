#pragma once

#include "core/base/json.h"
#include "sessions/store/session_file.h"

#include <map>
#include <optional>

namespace headway {

std::optional<Json> loadMeasurement(Database& database, const std::string& key);
void storeMeasurements(Database& database, const std::map<std::string, Json>& byKey);

} // namespace headway
