#include "sessions/store/sweeps.h"

#include "sessions/request_json.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <algorithm>
#include <limits>

namespace headway {
namespace {

/// The grid is in the request, and so stored apart from its points.
bool fitsItsGrid(const Sweep& sweep) {
    const auto isOnIt = [&](const SweepPoint& point) {
        return std::ranges::binary_search(sweep.heads, point.topK) &&
               std::ranges::binary_search(sweep.alphas, point.alpha) && point.draw >= 0 &&
               point.draw <= sweep.controls;
    };
    return !sweep.heads.empty() && std::ranges::is_sorted(sweep.heads) && !sweep.alphas.empty() &&
           std::ranges::is_sorted(sweep.alphas) && sweep.controls >= 0 &&
           sweep.controls < std::numeric_limits<int>::max() &&
           std::ranges::all_of(sweep.points, isOnIt);
}

} // namespace

void storeSweep(Database& database, const SweepRun& run) {
    const Sweep& sweep = run.sweep;
    Transaction transaction(database);
    execute(database, "INSERT OR IGNORE INTO sweeps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", run.id,
            run.request.setup.probeRun, sweep.questions, sweep.documents, sweep.baseline[0],
            sweep.baseline[1], sweep.baseline[2], sweep.baselineCrossEntropy);
    SQLite::Statement insert(database, "INSERT OR IGNORE INTO sweep_points VALUES "
                                       "(?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < sweep.points.size(); ++i) {
        const SweepPoint& point = sweep.points[i];
        const auto& [first, second] = point.folds;
        for (std::size_t m = 0; m < choiceMetrics.size(); ++m) {
            const Difference& gain = point.gain.at(m);
            execute(insert, run.id, i, choiceMetrics.at(m), point.topK, point.alpha, point.draw,
                    gain.value, gain.low, gain.high, gain.improved, gain.worsened,
                    point.crossEntropy, point.kl, first.gain.at(m), first.crossEntropy, first.kl,
                    second.gain.at(m), second.crossEntropy, second.kl);
        }
    }
    transaction.commit();
}

std::optional<RunId> latestSweep(Database& database, RunId probeRun,
                                 std::optional<RunStatus> status) {
    SQLite::Statement row =
        query(database,
              "SELECT run FROM sweeps JOIN runs ON id = run WHERE probe_run = ? "
              "AND coalesce(status = ?, TRUE) ORDER BY run DESC LIMIT 1",
              probeRun, status);
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

SweepRunPtr loadSweep(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    SQLite::Statement head = query(
        database, "SELECT questions, documents, mc1, mc2, mc3, ce FROM sweeps WHERE run = ?", id);
    if (!record || !head.executeStep()) {
        throw InputError(concat("The session has no sweep ", id, " with results."),
                         "Choose one from its list of runs.");
    }
    SweepRun run{id, fromJsonText<SweepRequest>(record->request)};
    run.sweep = {run.request.heads,    run.request.alphas,
                 run.request.controls, head.getColumn(0),
                 head.getColumn(1),    {head.getColumn(2), head.getColumn(3), head.getColumn(4)},
                 head.getColumn(5)};

    std::vector<SweepPoint>& points = run.sweep.points;
    SQLite::Statement row =
        query(database, "SELECT * FROM sweep_points WHERE run = ? ORDER BY point, metric", id);
    const auto number = [&](const std::string& name) {
        return row.getColumn(name.c_str()).getDouble();
    };
    for (std::size_t m = 0; row.executeStep(); m = (m + 1) % choiceMetrics.size()) {
        requireIntact(row.getColumn("metric").getString() == nameOf(choiceMetrics.at(m)), "sweeps");
        if (m == 0) {
            points.push_back({.topK = row.getColumn("top_k"),
                              .alpha = number("alpha"),
                              .draw = row.getColumn("draw"),
                              .crossEntropy = number("ce"),
                              .kl = number("kl")});
        }
        points.back().gain.at(m) = {
            {number("gain"), number("low"), number("high"), run.sweep.questions},
            row.getColumn("improved"),
            row.getColumn("worsened")};
        for (int f = 0; f < foldCount; ++f) {
            FoldPoint& fold = points.back().folds.at(f);
            fold.gain.at(m) = number(concat("gain", f));
            fold.crossEntropy = number(concat("ce", f));
            fold.kl = number(concat("kl", f));
        }
    }
    requireIntact(fitsItsGrid(run.sweep) &&
                      std::ranges::count(choiceMetrics, run.request.tuning.benefit) > 0,
                  "sweeps");
    return std::make_shared<SweepRun>(std::move(run));
}

} // namespace headway
