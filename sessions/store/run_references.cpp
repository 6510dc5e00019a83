#include "sessions/store/run_references.h"

#include "sessions/run_identity.h"
#include "sessions/store/sql.h"

namespace headway {
namespace {

using IsLost = std::function<bool(RunId)>;

/// A damaged row names no run, and must not keep itself or any other from being deleted.
Json readLeniently(const SQLite::Column& text) {
    try {
        return parseJson(text.getString(), "A row of the session");
    } catch (const InputError&) {
        return {};
    }
}

bool namesLostRun(const Json& object, const char* key, const IsLost& isLost) {
    return object.contains(key) && object[key].is_number_integer() && isLost(object[key]);
}

void dropConcepts(Json& value, const IsLost& isLost) {
    if (value.contains("added") && value["added"].is_array()) {
        std::erase_if(value["added"].get_ref<Json::array_t&>(),
                      [&](const Json& added) { return namesLostRun(added, "run", isLost); });
    } else if (value.is_object()) {
        for (Json& inner : value) {
            dropConcepts(inner, isLost);
        }
    }
}

void dropShownRuns(Json& view, const IsLost& isLost) {
    // The latest of the remaining results then count as new, and are shown in its place.
    if (namesLostRun(view, "probe_run", isLost) && view.contains("newest_seen_run")) {
        view["newest_seen_run"] = 0;
    }
    for (const char* key : {"run", "probe_run", "generation_run", "evaluation_run", "sweep_run",
                            "map_run", "shown_run"}) {
        if (namesLostRun(view, key, isLost)) {
            view[key] = nullptr;
        }
    }
    if (view.is_object()) {
        for (Json& inner : view) {
            dropShownRuns(inner, isLost);
        }
    }
}

void rewrite(Database& database, const std::string& table, const std::string& column,
             const std::function<void(Json&)>& change) {
    std::map<std::int64_t, std::string> changed;
    SQLite::Statement row(database, concat("SELECT rowid, ", column, " FROM ", table));
    while (row.executeStep()) {
        const Json before = readLeniently(row.getColumn(1));
        Json after = before;
        change(after);
        if (after != before) {
            changed[row.getColumn(0).getInt64()] = dumpJson(after);
        }
    }
    const std::string update = concat("UPDATE ", table, " SET ", column, " = ? WHERE rowid = ?");
    for (const auto& [id, text] : changed) {
        execute(database, update.c_str(), text, id);
    }
}

} // namespace

std::map<RunId, std::set<RunId>> groundsOfRuns(Database& database) {
    std::map<RunId, std::set<RunId>> grounds;
    SQLite::Statement row =
        query(database, "SELECT id, request FROM runs UNION ALL "
                        "SELECT run, '{\"steering\": ' || steering || '}' FROM steering_changes "
                        "UNION ALL SELECT run, json_object('probe_run', probe_run) FROM head_maps");
    while (row.executeStep()) {
        const Json request = readLeniently(row.getColumn(1));
        for (const Json::json_pointer& place : placesOfRuns(request)) {
            if (request[place.parent_pointer()].value("enabled", Json()) != Json(false)) {
                grounds[row.getColumn(0).getInt64()].insert(request[place].get<RunId>());
            }
        }
    }
    return grounds;
}

void forgetConcepts(Database& database, const std::set<RunId>& runs) {
    const auto drop = [&](Json& value) {
        dropConcepts(value, [&](RunId id) { return runs.contains(id); });
    };
    rewrite(database, "runs", "request", drop);
    rewrite(database, "steering_changes", "steering", drop);
    rewrite(database, "presets", "steering", drop);
}

void forgetLostRuns(Database& database) {
    const IsLost isLost = [&](RunId id) {
        return !query(database, "SELECT 1 FROM runs WHERE id = ?", id).executeStep();
    };
    rewrite(database, "view_state", "state", [&](Json& view) {
        dropConcepts(view, isLost);
        dropShownRuns(view, isLost);
    });
    // Where each concept's heads wait while another is on show.
    execute(database, "DELETE FROM view_state WHERE view GLOB 'concept *' AND "
                      "view NOT IN (SELECT 'concept ' || id FROM runs)");
}

} // namespace headway
