#include "sessions/store/datasets.h"

#include "core/base/json.h"
#include "sessions/store/sql.h"

namespace headway {

std::int64_t storeDataset(Database& database, const Dataset& data) {
    const std::string fingerprint = data.fingerprint();
    for (SQLite::Statement same =
             query(database, "SELECT id FROM datasets WHERE fingerprint = ?", fingerprint);
         same.executeStep();) {
        const std::int64_t id = same.getColumn(0).getInt64();
        if (loadDataset(database, id) == data) {
            return id;
        }
    }

    execute(database,
            "INSERT INTO datasets (fingerprint, title, credit, notes) VALUES (?, ?, ?, ?)",
            fingerprint, data.title, data.credit, dumpJson(data.notes));
    const std::int64_t id = database.getLastInsertRowid();
    SQLite::Statement insert(database,
                             "INSERT INTO examples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t row = 0; row < data.examples.size(); ++row) {
        const Example& example = data.examples[row];
        execute(insert, id, row, example.text, example.label, example.group,
                data.groups[example.group], example.question, example.answer, example.category,
                example.best);
    }
    return id;
}

Dataset loadDataset(Database& database, std::int64_t id) {
    SQLite::Statement head = query(database, "SELECT * FROM datasets WHERE id = ?", id);
    requireIntact(head.executeStep(), "data sets");
    Dataset data{.title = head.getColumn("title").getString(),
                 .credit = head.getColumn("credit").getString()};
    for (SQLite::Statement notes =
             query(database, "SELECT value FROM json_each(?)", head.getColumn("notes").getString());
         notes.executeStep();) {
        data.notes.push_back(notes.getColumn(0).getString());
    }

    SQLite::Statement row =
        query(database, "SELECT * FROM examples WHERE dataset = ? ORDER BY row", id);
    while (row.executeStep()) {
        const Example& example = data.examples.emplace_back(Example{
            .text = row.getColumn("text").getString(),
            .label = row.getColumn("label").getInt() == 0 ? 0 : 1,
            .group = row.getColumn("group_index").getInt(),
            .question = row.getColumn("question").getString(),
            .answer = row.getColumn("answer").getString(),
            .category = row.getColumn("category").getString(),
            .best = row.getColumn("best").getInt() != 0,
        });
        // Groups are numbered in order of first appearance.
        requireIntact(example.group >= 0 && example.group <= std::ssize(data.groups), "examples");
        if (example.group == std::ssize(data.groups)) {
            data.groups.push_back(row.getColumn("group_name").getString());
        }
    }
    return data;
}

} // namespace headway
