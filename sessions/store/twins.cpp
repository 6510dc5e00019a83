#include "sessions/store/twins.h"

#include "core/base/fingerprint.h"
#include "core/base/processes.h"
#include "sessions/store/sql.h"

#include <cstdlib>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// More than the views' states take. It spares the reading of large files.
constexpr std::int64_t sizeSlack = 100'000;

/// Of the rows that `other` holds in the tables that `session` has.
std::string fingerprintOf(Database& other, Database& session) {
    Fingerprint rows;
    rows.add(other.execAndGet("PRAGMA user_version").getInt64());
    SQLite::Statement table =
        query(session, "SELECT format('SELECT * FROM \"%w\"', name) FROM sqlite_schema "
                       "WHERE type = 'table' AND name != 'view_state'");
    while (table.executeStep()) {
        const std::string select = table.getColumn(0).getString();
        rows.add(select);
        for (SQLite::Statement row(other, select); row.executeStep();) {
            for (int column = 0; column < row.getColumnCount(); ++column) {
                rows.add(row.getColumn(column).getString());
            }
        }
    }
    return rows.hex();
}

/// `own` keeps the session's fingerprint, once a file has needed it.
bool isTwin(const Path& file, const SessionFile& session, std::string& own) {
    const auto sizeOf = [](const Path& path) {
        return static_cast<std::int64_t>(fs::file_size(path));
    };
    if (file.extension() != session.path().extension() || fs::equivalent(file, session.path()) ||
        std::abs(sizeOf(file) - sizeOf(session.path())) > sizeSlack) {
        return false;
    }
    // As a SessionFile, an older format would be upgraded.
    Database other(file.string(), SQLite::OPEN_READONLY);
    other.exec("PRAGMA trusted_schema = OFF");
    if (own.empty()) {
        own = fingerprintOf(session.database(), session.database());
    }
    return fingerprintOf(other, session.database()) == own;
}

} // namespace

void removeTwins(const SessionFile& session) {
    std::string own;
    std::error_code unlisted;
    for (const auto& entry : fs::directory_iterator(session.path().parent_path(), unlisted)) {
        try {
            if (isTwin(entry.path(), session, own) && !isOpenSomewhere(entry.path())) {
                fs::remove(entry.path());
            }
        } catch (const std::exception&) {
            continue;
        }
    }
}

} // namespace headway
