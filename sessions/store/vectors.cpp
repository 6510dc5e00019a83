#include "sessions/store/vectors.h"

#include "core/model/site_grid.h"
#include "core/model/sound_shape.h"
#include "sessions/store/sql.h"

namespace headway {
namespace {

/// With an id of 0, all of them. A probe run's name is that of ProbeRun::conceptName.
std::vector<ConceptRecord> selectConcepts(Database& database, RunId id) {
    SQLite::Statement row =
        query(database,
              "SELECT r.id, v.run IS NOT NULL, "
              "coalesce(v.name, nullif(json_extract(r.request, '$.name'), ''), d.title), "
              "r.model, r.model_fingerprint, r.data_fingerprint, r.summary, "
              "v.heads IS 0 OR json_extract(r.request, '$.site') IS 'residual' FROM runs r "
              "LEFT JOIN vectors v ON v.run = r.id LEFT JOIN probe_runs p ON p.run = r.id "
              "LEFT JOIN datasets d ON d.id = p.dataset "
              "WHERE (v.run IS NOT NULL OR NOT p.of_encoder) AND ? IN (0, r.id) ORDER BY r.id",
              id);
    std::vector<ConceptRecord> records;
    while (row.executeStep()) {
        const auto text = [&](int column) { return row.getColumn(column).getString(); };
        records.push_back({row.getColumn(0).getInt64(), row.getColumn(1).getInt() != 0, text(2),
                           text(3), text(4), text(5), text(6),
                           row.getColumn(7).getInt() != 0 ? Site::Residual : Site::Heads});
    }
    return records;
}

} // namespace

std::vector<ConceptRecord> listConcepts(Database& database) {
    return selectConcepts(database, 0);
}

ConceptRecord loadConcept(Database& database, RunId id) {
    const std::vector<ConceptRecord> found = selectConcepts(database, id);
    if (found.empty() || found.front().run != id) {
        throw InputError(concat("The session has no concept that is run ", id, "."),
                         "`headway concepts` lists its probe runs and vectors.");
    }
    return found.front();
}

void storeVector(Database& database, RunId id, const std::string& name, const Array& shift) {
    execute(database, "INSERT INTO vectors VALUES (?, ?, ?, ?, ?, ?)", id, name, shift.shape.at(0),
            siteOf(shift) == Site::Heads ? shift.shape.at(1) : 0, shift.shape.back(), shift.values);
}

Array loadVector(Database& database, RunId id) {
    SQLite::Statement row =
        query(database, "SELECT layers, heads, width, shift FROM vectors WHERE run = ?", id);
    requireIntact(row.executeStep(), "vectors");
    const HeadGrid grid{row.getColumn(0).getInt(), row.getColumn(1).getInt(),
                        row.getColumn(2).getInt()};
    const Shape shape = shiftShapeAt(grid.heads == 0 ? Site::Residual : Site::Heads, grid);
    requireIntact(isSoundShape(shape), "vectors");
    return {shape, floatsOf(row.getColumn(3), elementCount(shape), "vectors")};
}

} // namespace headway
