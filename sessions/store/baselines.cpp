#include "sessions/store/baselines.h"

#include "core/base/json.h"
#include "sessions/request_json.h"
#include "sessions/store/checked_columns.h"
#include "sessions/store/sql.h"

namespace headway {

void storeBaseline(Database& database, RunId id, const BaselineRun& run) {
    const ProjectionFindings& found = run.findings;
    execute(database, "INSERT INTO baselines VALUES (?, ?, ?, ?, ?, ?)", id, run.dataTitle,
            found.sentences, found.removed, dumpJson(found.notes), run.fingerprint);
    for (std::size_t i = 0; i < found.variance.size(); ++i) {
        execute(database, "INSERT INTO baseline_components VALUES (?, ?, ?)", id, i + 1,
                found.variance[i]);
    }
    for (std::size_t i = 0; i < found.accuracy.size(); ++i) {
        const Score& score = found.accuracy[i];
        execute(database, "INSERT INTO baseline_rounds VALUES (?, ?, ?, ?, ?, ?)", id, i,
                score.accuracy, score.low, score.high, score.rows);
    }
}

BaselineRun loadBaseline(Database& database, RunId id) {
    SQLite::Statement head =
        query(database,
              "SELECT request, data_title, sentences, directions, notes, fingerprint "
              "FROM baselines JOIN runs ON run = id WHERE run = ?",
              id);
    if (!head.executeStep()) {
        throw InputError(concat("The session has no finished baseline ", id, "."),
                         "Choose one from its list of runs.");
    }
    BaselineRun run{id,
                    fromJsonText<BaselineRequest>(head.getColumn(0).getString()),
                    head.getColumn(1).getString(),
                    {.sentences = head.getColumn(2).getInt64(), .removed = head.getColumn(3)},
                    head.getColumn(5).getString()};
    ProjectionFindings& found = run.findings;
    found.notes = listIn<std::string>(head.getColumn(4), "baselines");
    SQLite::Statement component = query(
        database, "SELECT variance FROM baseline_components WHERE run = ? ORDER BY component", id);
    while (component.executeStep()) {
        found.variance.push_back(component.getColumn(0).getDouble());
    }
    SQLite::Statement round = query(
        database,
        "SELECT accuracy, low, high, held_out FROM baseline_rounds WHERE run = ? ORDER BY removed",
        id);
    while (round.executeStep()) {
        found.accuracy.push_back(
            {round.getColumn(0), round.getColumn(1), round.getColumn(2), round.getColumn(3)});
    }
    requireIntact(found.removed > 0 && (std::ssize(found.variance) >= found.removed ||
                                        std::ssize(found.accuracy) - 1 == found.removed),
                  "baselines");
    return run;
}

std::optional<RunId> latestBaseline(Database& database) {
    SQLite::Statement row = query(database, "SELECT run FROM baselines ORDER BY run DESC LIMIT 1");
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

} // namespace headway
