#include "sessions/store/measurements.h"

#include "sessions/store/sql.h"

namespace headway {

std::optional<Json> loadMeasurement(Database& database, const std::string& key) {
    SQLite::Statement row = query(database, "SELECT value FROM measurements WHERE key = ?", key);
    if (!row.executeStep()) {
        return std::nullopt;
    }
    return parseJson(row.getColumn(0).getString(), "A measurement in the session");
}

void storeMeasurements(Database& database, const std::map<std::string, Json>& byKey) {
    Transaction transaction(database);
    SQLite::Statement insert(database, "REPLACE INTO measurements VALUES (?, ?)");
    for (const auto& [key, value] : byKey) {
        execute(insert, key, dumpJson(value));
    }
    transaction.commit();
}

} // namespace headway
