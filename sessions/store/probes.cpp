#include "sessions/store/probes.h"

#include "core/model/site_grid.h"
#include "sessions/request_json.h"
#include "sessions/store/datasets.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <algorithm>

namespace headway {
namespace {

Score readScore(const SQLite::Statement& row, const char* accuracy, const char* low,
                const char* high, const ProbeRun& run, Split part) {
    return {row.getColumn(accuracy).getDouble(), row.getColumn(low).getDouble(),
            row.getColumn(high).getDouble(),
            static_cast<int>(std::count(run.split.begin(), run.split.end(), part))};
}

} // namespace

void storeProbeRun(Database& database, RunId id, const ProbeRun& run,
                   const Activations& projections) {
    const HeadGrid& grid = run.result.grid;
    const Controls& controls = run.result.controls;
    execute(database,
            "INSERT INTO probe_runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
            storeDataset(database, run.data), run.hasChatTemplate, grid.layers, grid.heads,
            grid.width, controls.majority, controls.surface.accuracy, controls.surface.low,
            controls.surface.high, controls.shuffledMax, controls.testMajority,
            controls.testSurface.accuracy, controls.testSurface.low, controls.testSurface.high,
            run.ofEncoder);

    SQLite::Statement split(database, "INSERT INTO splits VALUES (?, ?, ?)");
    for (std::size_t row = 0; row < run.split.size(); ++row) {
        execute(split, id, row, run.split[row]);
    }

    SQLite::Statement probe(database,
                            "INSERT INTO probes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    SQLite::Statement points(database, "INSERT INTO projections VALUES (?, ?, ?, ?)");
    for (int index = 0; index < grid.count(); ++index) {
        const auto [layer, head] = grid.at(index);
        const HeadProbe& fit = run.result.heads[index];
        execute(probe, id, layer, head, fit.select.accuracy, fit.select.low, fit.select.high,
                fit.test.accuracy, fit.test.low, fit.test.high, fit.shuffledAccuracy, fit.bias,
                fit.weight, fit.massMean);
        execute(points, id, layer, head, projections.heads(index, 1).values);
    }
}

std::optional<RunId> latestProbeRun(Database& database) {
    SQLite::Statement row = query(database, "SELECT run FROM probe_runs ORDER BY run DESC LIMIT 1");
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

Site probedSite(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    return record && record->kind == RunKind::Probe
               ? fromJsonText<ProbeRequest>(record->request).site
               : Site::Heads;
}

ProbeRun loadProbeRun(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    SQLite::Statement summary = query(database, "SELECT * FROM probe_runs WHERE run = ?", id);
    if (!record || !summary.executeStep()) {
        throw InputError(concat("The session has no finished probe run ", id, "."),
                         "Choose one from its list of runs.");
    }
    ProbeRun run{.id = id,
                 .request = fromJsonText<ProbeRequest>(record->request),
                 .modelFingerprint = record->modelFingerprint,
                 .hasChatTemplate = summary.getColumn("has_chat_template").getInt() != 0,
                 .data = loadDataset(database, summary.getColumn("dataset").getInt64()),
                 .ofEncoder = summary.getColumn("of_encoder").getInt() != 0};

    for (SQLite::Statement row =
             query(database, "SELECT split FROM splits WHERE run = ? ORDER BY row", id);
         row.executeStep();) {
        run.split.push_back(parseName<Split>(row.getColumn(0).getString()));
    }
    requireIntact(run.split.size() == run.data.examples.size(), "splits");

    ProbeResult& result = run.result;
    result.grid = {summary.getColumn("layers").getInt(), summary.getColumn("heads").getInt(),
                   summary.getColumn("width").getInt()};
    result.site = run.request.site;
    result.controls = {
        summary.getColumn("majority").getDouble(),
        readScore(summary, "surface", "surface_low", "surface_high", run, Split::Select),
        summary.getColumn("shuffled_max").getDouble(),
        summary.getColumn("test_majority").getDouble(),
        readScore(summary, "test_surface", "test_surface_low", "test_surface_high", run,
                  Split::Test)};
    for (SQLite::Statement row =
             query(database, "SELECT * FROM probes WHERE run = ? ORDER BY layer, head", id);
         row.executeStep();) {
        result.heads.push_back({
            .select = readScore(row, "accuracy", "low", "high", run, Split::Select),
            .test = readScore(row, "test_accuracy", "test_low", "test_high", run, Split::Test),
            .shuffledAccuracy = row.getColumn("shuffled_accuracy").getDouble(),
            .weight = floatsOf(row.getColumn("weight"), result.grid.width, "probes"),
            .bias = row.getColumn("bias").getDouble(),
            .massMean = floatsOf(row.getColumn("mass_mean"), result.grid.width, "probes"),
        });
    }
    requireIntact(result.grid.layers > 0 && result.grid.heads > 0 &&
                      (result.site == Site::Heads || result.grid.heads == 1) &&
                      std::ssize(result.heads) ==
                          std::int64_t{result.grid.layers} * result.grid.heads,
                  "probes");
    return run;
}

Scatter loadScatter(Database& database, const ProbeRun& run, HeadId head, ScatterAxes axes) {
    requireAt(run.result.site, run.result.grid, head);
    SQLite::Statement row =
        query(database, "SELECT points FROM projections WHERE run = ? AND layer = ? AND head = ?",
              run.id, head.layer, head.head);
    requireIntact(row.executeStep(), "scatter plots");
    const Shape shape{storedAxes, std::ssize(rowsIn(run.split, {Split::Select, Split::Test})), 2};
    const Array points{shape, floatsOf(row.getColumn(0), elementCount(shape), "scatter plots")};
    return makeScatter(points.row(static_cast<int>(axes)), head, axes, run.result, run.data,
                       run.split);
}

void storeDirections(Database& database, const ProbeRun& run, DirectionKind kind,
                     std::uint64_t seed, const Directions& directions) {
    Transaction transaction(database);
    SQLite::Statement insert(database, "REPLACE INTO directions VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (int index = 0; index < run.result.grid.count(); ++index) {
        const auto [layer, head] = run.result.grid.at(index);
        execute(insert, run.id, kind, seed, layer, head, directions.sigma[index], directions.source,
                directions.theta.row(index));
    }
    transaction.commit();
}

std::optional<Directions> loadDirections(Database& database, const ProbeRun& run,
                                         DirectionKind kind, std::uint64_t seed) {
    const HeadGrid& grid = run.result.grid;
    Directions directions{.theta = {{grid.count(), grid.width}, {}}};
    SQLite::Statement row = query(
        database,
        "SELECT * FROM directions WHERE run = ? AND kind = ? AND seed = ? ORDER BY layer, head",
        run.id, kind, seed);
    while (row.executeStep()) {
        const auto theta = floatsOf(row.getColumn("theta"), grid.width, "directions");
        directions.theta.values.insert(directions.theta.values.end(), theta.begin(), theta.end());
        directions.sigma.push_back(row.getColumn("sigma").getDouble());
        directions.source = parseName<SigmaSource>(row.getColumn("sigma_source").getString());
    }
    return std::ssize(directions.sigma) == grid.count() ? std::optional(directions) : std::nullopt;
}

} // namespace headway
