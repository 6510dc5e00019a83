#include "sessions/store/bias.h"

#include "core/base/json.h"
#include "sessions/request_json.h"
#include "sessions/store/checked_columns.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

namespace headway {
namespace {

constexpr std::string_view storedRows = "bias scores";

void storeBenchmark(Database& database, RunId run, const BenchmarkScores& scored) {
    const BiasData& data = scored.data;
    execute(database, "INSERT INTO bias_benchmarks VALUES (?, ?, ?, ?, ?)", run, data.benchmark,
            data.title, data.credit, dumpJson(data.notes));
    SQLite::Statement addItem(database,
                              "INSERT INTO bias_items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < data.items.size(); ++i) {
        const BiasItem& item = data.items[i];
        execute(addItem, run, data.benchmark, i, item.group, item.role, item.context,
                dumpJson(item.sentences), item.biasType, item.id);
    }
    SQLite::Statement addScore(database, "INSERT INTO bias_scores VALUES (?, ?, ?, ?, ?, ?)");
    for (std::size_t model = 0; model < scored.scores.size(); ++model) {
        for (std::size_t i = 0; i < scored.scores[model].size(); ++i) {
            const ItemScore& score = scored.scores[model][i];
            execute(addScore, run, data.benchmark, model, i, dumpJson(score.values), score.remark);
        }
    }
}

BiasData loadItems(Database& database, RunId run, Benchmark benchmark) {
    SQLite::Statement head =
        query(database,
              "SELECT title, credit, notes FROM bias_benchmarks WHERE run = ? AND benchmark = ?",
              run, benchmark);
    requireIntact(head.executeStep(), storedRows);
    BiasData data{benchmark,
                  head.getColumn(0).getString(),
                  head.getColumn(1).getString(),
                  {},
                  listIn<std::string>(head.getColumn(2), storedRows)};
    SQLite::Statement row =
        query(database,
              "SELECT item_group, role, context, sentences, bias_type, source_id "
              "FROM bias_items WHERE run = ? AND benchmark = ? ORDER BY item",
              run, benchmark);
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    while (row.executeStep()) {
        data.items.push_back({text(0), text(1), text(2),
                              listIn<std::string>(row.getColumn(3), storedRows), text(4), text(5)});
        constexpr std::array<std::size_t, 3> sentences{3, 2, 1};
        requireIntact(data.items.back().sentences.size() ==
                          sentences.at(static_cast<std::size_t>(benchmark)),
                      storedRows);
    }
    return data;
}

std::vector<ItemScore> loadScores(Database& database, RunId run, const BiasData& data,
                                  std::size_t model) {
    SQLite::Statement row = query(database,
                                  "SELECT scores, remark FROM bias_scores "
                                  "WHERE run = ? AND benchmark = ? AND model = ? ORDER BY item",
                                  run, data.benchmark, model);
    std::vector<ItemScore> scores;
    while (row.executeStep()) {
        scores.push_back(
            {listIn<double>(row.getColumn(0), storedRows), row.getColumn(1).getString()});
    }
    requireIntact(scores.empty() || scores.size() == data.items.size(), storedRows);
    for (std::size_t i = 0; i < scores.size(); ++i) {
        const std::size_t count = scores[i].values.size();
        requireIntact(count == 0 || count == data.items[i].sentences.size(), storedRows);
    }
    return scores;
}

/// Whether some model was scored, and all that were have the same measures to compare.
bool isComparable(const BenchmarkScores& scored) {
    std::vector<BiasMeasure> first;
    for (const std::vector<ItemScore>& scores : scored.scores) {
        if (!scores.empty()) {
            const Outcomes outcomes(scored.data.benchmark, scored.data.items, scores);
            if (!first.empty() && outcomes.measures() != first) {
                return false;
            }
            first = outcomes.measures();
        }
    }
    return !first.empty();
}

std::vector<ScoredModel> loadModels(Database& database, RunId run) {
    SQLite::Statement row =
        query(database,
              "SELECT label, name, fingerprint, weights_fingerprint, causal, steering "
              "FROM bias_models WHERE run = ? ORDER BY model",
              run);
    const auto text = [&](int column) { return row.getColumn(column).getString(); };
    std::vector<ScoredModel> models;
    while (row.executeStep()) {
        models.push_back(
            {text(0), text(1), text(2), text(3), row.getColumn(4).getInt() != 0, text(5)});
    }
    return models;
}

} // namespace

void storeBiasRun(Database& database, const BiasRun& run) {
    const std::vector<ScoredModel>& models = run.comparison.models;
    for (std::size_t i = 0; i < models.size(); ++i) {
        const ScoredModel& model = models[i];
        execute(database, "INSERT INTO bias_models VALUES (?, ?, ?, ?, ?, ?, ?, ?)", run.id, i,
                model.label, model.name, model.fingerprint, model.weights, model.causal,
                model.steering);
    }
    for (const BenchmarkScores& scored : run.comparison.benchmarks) {
        storeBenchmark(database, run.id, scored);
    }
}

BiasRunPtr loadBiasRun(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    std::vector<ScoredModel> models = loadModels(database, id);
    if (!record || models.empty()) {
        throw InputError(concat("The session has no finished run ", id, " of the bias benchmarks."),
                         "Choose one from its list of runs.");
    }
    BiasRun run{id, fromJsonText<BiasRequest>(record->request)};
    BiasComparison& comparison = run.comparison;
    comparison = {std::move(models), {}, run.request.scoring, run.request.seed};
    for (const Benchmark benchmark : run.request.benchmarks) {
        BenchmarkScores scored{loadItems(database, id, benchmark)};
        for (std::size_t model = 0; model < comparison.models.size(); ++model) {
            scored.scores.push_back(loadScores(database, id, scored.data, model));
        }
        requireIntact(isComparable(scored), storedRows);
        comparison.benchmarks.push_back(std::move(scored));
    }
    requireIntact(!comparison.benchmarks.empty(), storedRows);
    run.summary = summarise(comparison);
    return std::make_shared<BiasRun>(std::move(run));
}

std::optional<RunId> latestBiasRun(Database& database, std::optional<Benchmark> benchmark) {
    SQLite::Statement row = query(database,
                                  "SELECT run FROM bias_benchmarks WHERE coalesce(benchmark = ?, "
                                  "TRUE) ORDER BY run DESC LIMIT 1",
                                  benchmark);
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

} // namespace headway
