#include "sessions/store/run_labels.h"

#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <iterator>

namespace headway {

RunRecord requireListedRun(Database& database, RunId id) {
    std::optional<RunRecord> run = findRun(database, id);
    if (!run) {
        throw InputError(concat("The session has no run ", id, "."),
                         "`headway runs` lists the runs.");
    }
    return std::move(*run);
}

void nameRun(Database& database, RunId id, const std::string& name) {
    requireListedRun(database, id);
    std::istringstream text(name);
    const std::vector<std::string> words(std::istream_iterator<std::string>(text), {});
    execute(database, "UPDATE runs SET name = ? WHERE id = ?", join(words, " "), id);
}

void annotateRun(Database& database, RunId id, const std::string& note) {
    requireListedRun(database, id);
    execute(database, "UPDATE runs SET note = ? WHERE id = ?", note, id);
}

std::set<RunId> partsOfAudits(Database& database) {
    std::set<RunId> parts;
    SQLite::Statement row = query(database,
                                  "SELECT id FROM audits JOIN runs ON id > run AND id <= last_run "
                                  "WHERE kind IN (?, ?, ?)",
                                  RunKind::Train, RunKind::Bias, RunKind::Downstream);
    while (row.executeStep()) {
        parts.insert(row.getColumn(0).getInt64());
    }
    return parts;
}

} // namespace headway
