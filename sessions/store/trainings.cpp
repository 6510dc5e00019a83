#include "sessions/store/trainings.h"

#include "sessions/request_json.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

namespace headway {
namespace {

std::vector<StepLosses> loadSteps(Database& database, RunId id) {
    SQLite::Statement row = query(database,
                                  "SELECT step, total, contrastive, alignment, mlm, gradient_norm, "
                                  "learning_rate FROM training_steps WHERE run = ? ORDER BY step",
                                  id);
    const auto optional = [&](int column) {
        return row.isColumnNull(column) ? std::nullopt
                                        : std::optional(row.getColumn(column).getDouble());
    };
    std::vector<StepLosses> steps;
    while (row.executeStep()) {
        steps.push_back({row.getColumn(0).getInt64(), row.getColumn(1), optional(2), optional(3),
                         optional(4), row.getColumn(5), row.getColumn(6)});
    }
    return steps;
}

std::vector<CheckpointScores> loadScores(Database& database, RunId id) {
    SQLite::Statement row =
        query(database,
              "SELECT step, items, lm, lm_low, lm_high, ss, ss_low, ss_high, icat, icat_low, "
              "icat_high FROM training_scores WHERE run = ? ORDER BY step",
              id);
    const auto from = [&](int column) {
        return Estimate{row.getColumn(column), row.getColumn(column + 1), row.getColumn(column + 2),
                        row.getColumn(1)};
    };
    std::vector<CheckpointScores> scores;
    while (row.executeStep()) {
        scores.push_back({row.getColumn(0).getInt64(), from(2), from(5), from(8)});
    }
    return scores;
}

} // namespace

void storeTraining(Database& database, const TrainRun& run) {
    Transaction transaction(database);
    execute(database, "INSERT INTO trainings VALUES (?, ?, ?, ?, ?, '', NULL)", run.id,
            run.dataTitle, run.pairs, run.totalSteps, run.resumedSteps);
    for (const StepLosses& losses : run.steps) {
        storeTrainingStep(database, run.id, losses);
    }
    for (const CheckpointScores& scores : run.scores) {
        storeCheckpointScores(database, run.id, scores);
    }
    transaction.commit();
}

void storeTrainingStep(Database& database, RunId id, const StepLosses& losses) {
    execute(database, "INSERT INTO training_steps VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, losses.step,
            losses.total, losses.contrastive, losses.alignment, losses.mlm, losses.gradientNorm,
            losses.learningRate);
}

void storeCheckpointScores(Database& database, RunId id, const CheckpointScores& scores) {
    const auto& [step, lm, ss, icat] = scores;
    execute(database, "INSERT INTO training_scores VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", id,
            step, ss.count, lm.value, lm.low, lm.high, ss.value, ss.low, ss.high, icat.value,
            icat.low, icat.high);
}

void storeTrainedFingerprint(Database& database, RunId id, const std::string& fingerprint) {
    execute(database, "UPDATE trainings SET fingerprint = ? WHERE run = ?", fingerprint, id);
}

void closeTraining(Database& database, RunId id, TrainingClosure closure,
                   const std::string& summary) {
    Transaction transaction(database);
    execute(database, "UPDATE trainings SET closure = ? WHERE run = ?", closure, id);
    execute(database, "UPDATE runs SET summary = ? WHERE id = ?", summary, id);
    transaction.commit();
}

TrainRun loadTraining(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    if (!record || record->kind != RunKind::Train) {
        throw InputError(concat("The session has no training ", id, "."),
                         "Choose one from its list of runs.");
    }
    TrainRun run{id, fromJsonText<TrainRequest>(record->request), record->status, record->summary};
    SQLite::Statement head = query(database,
                                   "SELECT data_title, pairs, total_steps, resumed_steps, "
                                   "fingerprint, closure FROM trainings WHERE run = ?",
                                   id);
    if (head.executeStep()) {
        run.dataTitle = head.getColumn(0).getString();
        run.pairs = head.getColumn(1).getInt64();
        run.totalSteps = head.getColumn(2).getInt64();
        run.resumedSteps = head.getColumn(3).getInt64();
        run.fingerprint = head.getColumn(4).getString();
        if (!head.isColumnNull(5)) {
            run.closure = parseName<TrainingClosure>(head.getColumn(5).getString());
        }
        run.steps = loadSteps(database, id);
        run.scores = loadScores(database, id);
    }
    return run;
}

std::optional<RunId> latestTraining(Database& database) {
    SQLite::Statement row = query(database, "SELECT run FROM trainings ORDER BY run DESC LIMIT 1");
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

} // namespace headway
