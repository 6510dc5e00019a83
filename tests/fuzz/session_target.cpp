#include "core/bias/tables.h"
#include "core/eval/tables.h"
#include "sessions/bias_snapshot.h"
#include "sessions/embedding_snapshot.h"
#include "sessions/report/report.h"
#include "sessions/snapshot.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "sessions/store/vectors.h"
#include "sessions/store/word_spaces.h"
#include "tests/fuzz/targets.h"

#include <SQLiteCpp/Backup.h>

#include <algorithm>
#include <map>
#include <set>

// SQLite's pages are SQLite's to check, so an input is an edit of one table. Its first part is
// named "FILE RUN TABLE", and holds which rows are edited: how many are skipped, and how many
// follow. The others are the cells of the table's last row; those that differ from it are written
// to those rows. If none differs, the rows are deleted.

namespace headway::fuzz {
namespace {

constexpr std::array sessionFiles{"format2.headway", "format3.headway", "format5.headway"};

using Bases = std::map<std::pair<std::string, RunId>, Workbench>;

void copy(Database& from, Database& to) {
    SQLite::Backup(to, from).executeStep();
}

/// Each run of the fixtures in a session of its own, with what it rests on, as the window left it.
Bases readBases(const Places& places) {
    Bases bases;
    for (const char* name : sessionFiles) {
        const Path folder = written(filesAt(places.fixtures / "sessions" / name), places);
        const SessionFile whole(folder / name, IfMissing::Refuse);
        for (const RunRecord& run : listRuns(whole.database())) {
            Workbench& base = bases[{name, run.id}];
            copy(whole.database(), base.database());
            execute(base.database(),
                    "DELETE FROM runs WHERE id != ? AND kind NOT IN ('probe', 'vector')", run.id);
            ViewState view = takeSnapshot(base).view;
            view.selected = HeadId{};
            view.steering.picked = {HeadId{}};
            rememberView(base, view);
            if (const BiasRunPtr scored = takeBiasSnapshot(base).run) {
                rememberBiasView(base, scored->request, scored->id);
            }
            if (const EmbeddingSnapshot words = takeEmbeddingSnapshot(base); words.run) {
                rememberEmbeddingView(base, words.view);
            }
        }
    }
    return bases;
}

const Bases& basesIn(const Places& places) {
    static const Bases bases = readBases(places);
    return bases;
}

std::vector<std::string> textsOf(SQLite::Statement rows) {
    std::vector<std::string> texts;
    while (rows.executeStep()) {
        texts.push_back(rows.getColumn(0).getString());
    }
    return texts;
}

std::vector<std::string> tablesOf(Database& database) {
    return textsOf(query(database, "SELECT name FROM sqlite_schema WHERE type = 'table' "
                                   "AND name NOT LIKE 'sqlite%' ORDER BY name"));
}

std::string keyOf(Database& database, const std::string& table) {
    const std::vector<std::string> key = textsOf(
        query(database, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table));
    return key.empty() ? "rowid" : join(key, ", ");
}

/// The run that a base was made for is its last.
std::string fromLastRow(Database& database, const std::string& table) {
    const std::string key = keyOf(database, table);
    const std::string order = table == "view_state" ? "rowid" : key.substr(0, key.find(','));
    return concat(" FROM ", table, " ORDER BY ", order, " DESC");
}

Input lastRowOf(Database& database, const std::string& table) {
    SQLite::Statement row(database, "SELECT *" + fromLastRow(database, table));
    Input cells;
    for (int i = 0, count = row.executeStep() ? row.getColumnCount() : 0; i < count; ++i) {
        cells.push_back({row.getColumnName(i), row.getColumn(i).getString()});
    }
    return cells;
}

std::vector<Input> sessionSeeds(const Places& places) {
    std::vector<Input> seeds;
    std::set<std::string> seen;
    for (const auto& [place, base] : basesIn(places)) {
        const auto& [file, run] = place;
        const std::string kind = nameOf(findRun(base.database(), run)->kind);
        for (const std::string& table : tablesOf(base.database())) {
            const bool byKind = table == "runs" || table == "view_state";
            const Input cells = lastRowOf(base.database(), table);
            // What all bases share is of use only where its run is there.
            const bool isRead =
                !table.starts_with("word_") && table != "isotropy" && table != "neighbours";
            if (!cells.empty() && (isRead || kind == "embed") &&
                seen.insert(byKind ? table + kind : table).second) {
                seeds.push_back({{concat(file, " ", run, " ", table), "0 1"}});
                seeds.back().insert(seeds.back().end(), cells.begin(), cells.end());
            }
        }
    }
    return seeds;
}

void edit(Database& database, const std::string& table, const Input& input) {
    std::int64_t skipped = 0;
    std::int64_t count = 1;
    std::istringstream(input.front().content) >> skipped >> count;
    const std::string key = keyOf(database, table);
    const std::string rows =
        concat(" WHERE (", key, ") IN (SELECT ", key, fromLastRow(database, table), " LIMIT ",
               count, " OFFSET ", skipped, ")");
    const Input original = lastRowOf(database, table);
    database.exec("PRAGMA foreign_keys = OFF; PRAGMA ignore_check_constraints = ON");
    bool differs = false;
    for (std::size_t i = 0; i < original.size() && i + 1 < input.size(); ++i) {
        const std::string& content = input[i + 1].content;
        if (content == original[i].content) {
            continue;
        }
        differs = true;
        // A column's affinity makes a number of a text that spells one.
        SQLite::Statement update(database, concat("UPDATE OR IGNORE ", table, " SET \"",
                                                  original[i].name, "\" = ?", rows));
        if (content.find('\0') != std::string::npos) {
            update.bind(1, content.data(), static_cast<int>(content.size()));
        } else if (content != "null") {
            update.bind(1, content);
        }
        // An INTEGER PRIMARY KEY takes nothing else.
        update.tryExecuteStep();
    }
    if (!differs && input.front().content != "0 1") {
        database.exec("DELETE FROM " + table + rows);
    }
}

/// What the panels do with a snapshot. They catch nothing, so no error at all may come of it.
void show(const Snapshot& snapshot) {
    const ViewState& view = snapshot.view;
    if (const ProbeRunPtr& probes = snapshot.probes) {
        heatmapFigure(probes, view.steering, view.sortedHeads);
        probes->result.grid.require(view.selected.value_or(HeadId()));
    }
    if (snapshot.sweep) {
        sweepTable(snapshot.sweep->sweep, view.evaluation.tuning);
    }
    if (snapshot.evaluation) {
        const Evaluation& evaluation = snapshot.evaluation->evaluation;
        questionsTable(evaluation, view.method.value_or(mainMethod(evaluation)));
    }
}

void readConcepts(Workbench& workbench) {
    Database& database = workbench.database();
    for (const ConceptRecord& record : listConcepts(database)) {
        if (record.isVector) {
            loadVector(database, record.run);
        } else {
            loadDirections(database, *workbench.probeRun(record.run), DirectionKind::MassMean, 0);
        }
    }
}

void readWords(Workbench& workbench) {
    const EmbeddingSnapshot words = takeEmbeddingSnapshot(workbench);
    if (words.run) {
        embeddingsFigure(words.run->comparison, words.view);
        for (const Term& term : words.run->comparison.terms) {
            loadNeighbours(workbench.database(), words.run->spaces.front(), term.text,
                           words.run->comparison.layers() - 1);
        }
    }
}

bool readEverything(Workbench& workbench) {
    bool whole = true;
    const auto load = [&](const std::function<void()>& read) {
        try {
            whole = attempt(read) && whole;
        } catch (const SQLite::Exception&) {
            // Any job reports it as damage to the session.
            whole = false;
        }
    };
    Snapshot snapshot;
    load([&] { snapshot = takeSnapshot(workbench); });
    show(snapshot);
    BiasRunPtr scored;
    load([&] { scored = takeBiasSnapshot(workbench).run; });
    for (std::size_t i = 0; scored && i < scored->comparison.benchmarks.size(); ++i) {
        itemsTable(scored->comparison, scored->comparison.benchmarks[i]);
    }
    load([&] { readConcepts(workbench); });
    load([&] { readWords(workbench); });
    load([&] { gatherReport(workbench, {}); });
    return whole;
}

bool readSession(const Input& input, const Places& places) {
    Bases::key_type place;
    std::string table;
    std::istringstream(input.front().name) >> place.first >> place.second >> table;
    const auto base = basesIn(places).find(place);
    if (base == basesIn(places).end() ||
        std::ranges::count(tablesOf(base->second.database()), table) == 0) {
        return false;
    }
    Workbench workbench;
    copy(base->second.database(), workbench.database());
    edit(workbench.database(), table, input);
    return readEverything(workbench);
}

} // namespace

const Target sessionTarget{"session", sessionSeeds, readSession};

} // namespace headway::fuzz
