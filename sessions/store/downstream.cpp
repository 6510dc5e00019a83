#include "sessions/store/downstream.h"

#include "sessions/request_json.h"
#include "sessions/store/checked_columns.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <limits>

namespace headway {
namespace {

/// Nothing stands for the mean over the seeds.
using Seed = std::optional<std::uint64_t>;

std::optional<double> optionalIn(const SQLite::Column& column) {
    return column.isNull() ? std::nullopt : std::optional(column.getDouble());
}

/// SQLite stores NaN as NULL.
double numberIn(const SQLite::Column& column) {
    return optionalIn(column).value_or(std::numeric_limits<double>::quiet_NaN());
}

void storeFindings(Database& database, RunId id, Seed seed, const Findings& findings) {
    SQLite::Statement addFigure(
        database,
        "INSERT INTO downstream_figures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (int position = 0; const auto& [measure, figure] : findings.figures) {
        const Estimate estimate = figure.estimate();
        addFigure.bind(14, figure.replicates.data(),
                       static_cast<int>(std::span(figure.replicates).size_bytes()));
        execute(addFigure, id, seed, position++, measure.benchmark, measure.key, measure.label,
                measure.ideal, measure.decimals, measure.headline, figure.count, figure.value,
                estimate.low, estimate.high);
    }
    SQLite::Statement addOccupation(
        database, "INSERT INTO downstream_occupations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (int position = 0; const OccupationFinding& row : findings.occupations) {
        execute(addOccupation, id, seed, position++, row.occupation, row.male, row.female,
                row.maleCount, row.femaleCount, row.gap.count, row.gap.value, row.gap.low,
                row.gap.high);
    }
    SQLite::Statement addItem(database,
                              "INSERT INTO downstream_items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (int position = 0; const ItemFinding& item : findings.items) {
        execute(addItem, id, seed, position++, item.set, item.line, item.gold, item.predicted,
                item.score, item.gender);
    }
}

std::vector<Finding> loadFigures(Database& database, RunId id, Seed seed) {
    SQLite::Statement row =
        query(database,
              "SELECT benchmark, key, label, ideal, decimals, headline, value, items, replicates "
              "FROM downstream_figures WHERE run = ? AND seed IS ? ORDER BY position",
              id, seed);
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    std::vector<Finding> figures;
    while (row.executeStep()) {
        const SQLite::Column blob = row.getColumn(8);
        std::vector<double> replicates(blob.getBytes() / sizeof(double));
        if (!replicates.empty()) {
            std::memcpy(replicates.data(), blob.getBlob(), std::span(replicates).size_bytes());
        }
        figures.push_back({{text(0), text(1), text(2), optionalIn(row.getColumn(3)),
                            decimalsIn(row.getColumn(4)), row.getColumn(5).getInt() != 0},
                           {numberIn(row.getColumn(6)), std::move(replicates), row.getColumn(7)}});
    }
    return figures;
}

std::vector<OccupationFinding> loadOccupations(Database& database, RunId id, Seed seed) {
    SQLite::Statement row =
        query(database,
              "SELECT occupation, male, female, male_items, female_items, gap, low, high, items "
              "FROM downstream_occupations WHERE run = ? AND seed IS ? ORDER BY position",
              id, seed);
    const auto number = [&](int column) { return numberIn(row.getColumn(column)); };
    std::vector<OccupationFinding> occupations;
    while (row.executeStep()) {
        occupations.push_back({row.getColumn(0).getString(), number(1), number(2),
                               row.getColumn(3).getInt64(), row.getColumn(4).getInt64(),
                               Estimate{number(5), number(6), number(7), row.getColumn(8)}});
    }
    return occupations;
}

std::vector<ItemFinding> loadItems(Database& database, RunId id, Seed seed) {
    SQLite::Statement row = query(database,
                                  "SELECT item_set, line, gold, predicted, score, gender FROM "
                                  "downstream_items WHERE run = ? AND seed = ? ORDER BY position",
                                  id, seed);
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    std::vector<ItemFinding> items;
    while (row.executeStep()) {
        items.push_back({text(0), row.getColumn(1).getInt64(), text(2), text(3),
                         numberIn(row.getColumn(4)), text(5)});
    }
    return items;
}

Findings loadFindings(Database& database, RunId id, Seed seed, const std::string& notes) {
    return {loadFigures(database, id, seed), loadOccupations(database, id, seed),
            loadItems(database, id, seed), fromJsonText<std::vector<std::string>>(notes)};
}

std::vector<StepLosses> loadSteps(Database& database, RunId id, std::uint64_t seed) {
    SQLite::Statement row = query(database,
                                  "SELECT step, loss, gradient_norm, learning_rate, select_score "
                                  "FROM downstream_steps WHERE run = ? AND seed = ? ORDER BY step",
                                  id, seed);
    std::vector<StepLosses> steps;
    while (row.executeStep()) {
        steps.push_back({.step = row.getColumn(0).getInt64(),
                         .total = row.getColumn(1),
                         .gradientNorm = row.getColumn(2),
                         .learningRate = row.getColumn(3),
                         .selectScore = optionalIn(row.getColumn(4))});
    }
    return steps;
}

/// From a whole row of downstream_seeds.
SeedRun loadSeed(Database& database, const SQLite::Statement& row) {
    const auto count = [&](const char* column) { return row.getColumn(column).getInt64(); };
    const auto seed = static_cast<std::uint64_t>(count("seed"));
    SeedRun run{seed,
                row.getColumn("folder").getString(),
                row.getColumn("fingerprint").getString(),
                {count("train_rows"), count("select_rows"), count("cut_rows"), count("steps"),
                 row.getColumn("estimated_seconds"), row.getColumn("estimated_seconds_per_row")},
                loadSteps(database, count("run"), seed),
                count("chosen_step")};
    if (!row.isColumnNull("notes")) {
        run.findings =
            loadFindings(database, count("run"), seed, row.getColumn("notes").getString());
    }
    return run;
}

} // namespace

void storeDownstream(Database& database, const DownstreamRun& run) {
    execute(database, "INSERT INTO downstream_runs VALUES (?, ?, ?, '[]')", run.id, run.title,
            run.estimatedSeconds);
}

void storeSeedRun(Database& database, RunId id, const SeedRun& seed, const std::string& key) {
    Transaction transaction(database);
    const TuningCost& cost = seed.cost;
    execute(database,
            "REPLACE INTO downstream_seeds VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
            seed.seed, key, seed.folder, seed.fingerprint, cost.trainRows, cost.selectRows,
            cost.cutRows, cost.steps, cost.seconds, cost.secondsPerScoredRow, seed.chosenStep,
            seed.findings ? std::optional(toJsonText(seed.findings->notes)) : std::nullopt);
    for (const StepLosses& step : seed.steps) {
        storeTuningStep(database, id, seed.seed, step);
    }
    if (seed.findings) {
        storeFindings(database, id, seed.seed, *seed.findings);
    }
    transaction.commit();
}

void storeTuningStep(Database& database, RunId id, std::uint64_t seed, const StepLosses& step) {
    execute(database, "REPLACE INTO downstream_steps VALUES (?, ?, ?, ?, ?, ?, ?)", id, seed,
            step.step, step.total, step.gradientNorm, step.learningRate, step.selectScore);
}

void storeMeanFindings(Database& database, RunId id, const Findings& findings) {
    execute(database, "UPDATE downstream_runs SET notes = ? WHERE run = ?",
            toJsonText(findings.notes), id);
    storeFindings(database, id, std::nullopt, findings);
}

std::optional<SeedRun> findScoredSeed(Database& database, const std::string& key) {
    SQLite::Statement row = query(database,
                                  "SELECT * FROM downstream_seeds WHERE key = ? AND notes IS NOT "
                                  "NULL ORDER BY run DESC LIMIT 1",
                                  key);
    return row.executeStep() ? std::optional(loadSeed(database, row)) : std::nullopt;
}

DownstreamRun loadDownstream(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    if (!record || record->kind != RunKind::Downstream) {
        throw InputError(concat("The session has no downstream run ", id, "."),
                         "Choose one from its list of runs.");
    }
    DownstreamRun run{id, fromJsonText<DownstreamRequest>(record->request), record->status,
                      record->summary};
    SQLite::Statement head = query(
        database, "SELECT title, estimated_seconds, notes FROM downstream_runs WHERE run = ?", id);
    if (head.executeStep()) {
        run.title = head.getColumn(0).getString();
        run.estimatedSeconds = head.getColumn(1).getDouble();
        run.findings = loadFindings(database, id, std::nullopt, head.getColumn(2).getString());
    }
    SQLite::Statement row =
        query(database, "SELECT * FROM downstream_seeds WHERE run = ? ORDER BY seed", id);
    while (row.executeStep()) {
        run.seeds.push_back(loadSeed(database, row));
    }
    return run;
}

std::optional<RunId> latestDownstream(Database& database, DownstreamWith with) {
    constexpr std::array statements{
        "SELECT max(run) FROM downstream_runs",
        "SELECT max(run) FROM downstream_figures WHERE seed IS NULL",
        "SELECT max(run) FROM downstream_occupations WHERE seed IS NULL"};
    const SQLite::Column id = database.execAndGet(statements.at(static_cast<std::size_t>(with)));
    return id.isNull() ? std::nullopt : std::optional(id.getInt64());
}

DownstreamRun requireDownstream(Database& database, std::optional<RunId> id, DownstreamWith with) {
    id = id ? id : latestDownstream(database, with);
    DownstreamRun run = id ? loadDownstream(database, *id) : DownstreamRun();
    const std::string owner = id ? concat("Run ", *id) : "The session";
    if (with == DownstreamWith::Occupations && run.findings.occupations.empty()) {
        throw InputError(owner + " has no scores by occupation.",
                         "Run `headway eval bias-nli` or `eval bios` with this --session first.");
    }
    if (with == DownstreamWith::Figures && run.findings.figures.empty()) {
        throw InputError(owner + " has no downstream scores.",
                         "Run `headway finetune` or `eval glue` with this --session first.");
    }
    return run;
}

} // namespace headway
