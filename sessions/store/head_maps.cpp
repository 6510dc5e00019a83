#include "sessions/store/head_maps.h"

#include "sessions/request_json.h"
#include "sessions/store/probes.h"
#include "sessions/store/sql.h"

#include <cmath>

namespace headway {

void storeHeadMap(Database& database, RunId id, const HeadMapRun& run) {
    execute(database, "INSERT INTO head_maps VALUES (?, ?, ?, ?, ?)", id, run.probes->id,
            run.request.kind, run.samples, run.baseline);
    SQLite::Statement insert(database, "INSERT INTO head_map_cells VALUES (?, ?, ?, ?, ?, ?)");
    const HeadGrid& grid = run.probes->result.grid;
    for (int index = 0; index < grid.count(); ++index) {
        const Estimate& cell = run.cells[index];
        execute(insert, id, grid.at(index).layer, grid.at(index).head, cell.value, cell.low,
                cell.high);
    }
}

std::vector<HeadMapRunPtr> loadHeadMaps(Database& database, const ProbeRunPtr& probes) {
    std::vector<HeadMapRunPtr> maps;
    for (SQLite::Statement row = query(
             database, "SELECT run FROM head_maps WHERE probe_run = ? ORDER BY run", probes->id);
         row.executeStep();) {
        maps.push_back(loadHeadMap(database, probes, row.getColumn(0).getInt64()));
    }
    return maps;
}

std::optional<RunId> probeRunOfMap(Database& database, RunId id) {
    SQLite::Statement row = query(database, "SELECT probe_run FROM head_maps WHERE run = ?", id);
    return row.executeStep() ? std::optional<RunId>(row.getColumn(0).getInt64()) : std::nullopt;
}

HeadMapRunPtr loadHeadMap(Database& database, const ProbeRunPtr& probes, RunId id) {
    constexpr const char* what = "maps of the heads";
    SQLite::Statement map =
        query(database,
              "SELECT request, samples, baseline FROM head_maps JOIN runs ON id = run "
              "WHERE run = ? AND probe_run = ?",
              id, probes->id);
    requireIntact(map.executeStep(), what);
    HeadMapRun run{id, fromJsonText<HeadMapRequest>(map.getColumn(0).getString()), probes,
                   map.getColumn(1).getInt(), map.getColumn(2).getDouble()};
    for (SQLite::Statement row = query(
             database,
             "SELECT value, low, high FROM head_map_cells WHERE run = ? ORDER BY layer, head", id);
         row.executeStep();) {
        run.cells.push_back({row.getColumn(0).getDouble(), row.getColumn(1).getDouble(),
                             row.getColumn(2).getDouble(), run.samples});
        requireIntact(std::isfinite(run.cells.back().value), what);
    }
    const HeadGrid& grid = probes->result.grid;
    const int top = run.request.steering.topCount(grid);
    requireIntact(std::ssize(run.cells) == grid.count() && top >= 1 && top <= grid.count(), what);
    return std::make_shared<HeadMapRun>(std::move(run));
}

HeadMapRunPtr loadHeadMap(Database& database, RunId id) {
    const std::optional<RunId> probed = probeRunOfMap(database, id);
    requireIntact(probed.has_value(), "maps of the heads");
    return loadHeadMap(database, std::make_shared<ProbeRun>(loadProbeRun(database, *probed)), id);
}

} // namespace headway
