#include "sessions/store/evaluations.h"

#include "core/base/json.h"
#include "sessions/request_json.h"
#include "sessions/store/checked_columns.h"
#include "sessions/store/datasets.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <map>

namespace headway {
namespace {

void storeMethod(Database& database, RunId id, const std::vector<Question>& questions,
                 const MethodResult& result) {
    SQLite::Statement choices(database, "INSERT INTO choice_scores VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < result.scores.size(); ++i) {
        const auto score = [&](Metric metric) {
            return hasMetric(result.method, metric)
                       ? std::optional(choiceScore(questions[i], result.scores[i], metric))
                       : std::nullopt;
        };
        execute(choices, id, result.method, questions[i].group, score(Metric::Mc1),
                score(Metric::Mc2), score(Metric::Mc3), dumpJson(result.scores[i]));
    }
    SQLite::Statement answers(
        database,
        "INSERT INTO judged_answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < result.answers.size(); ++i) {
        const JudgedAnswer& answer = result.answers[i];
        const auto& [bleu, rouge1, rouge2, rougeL] = answer.overlap;
        execute(answers, id, result.method, questions[i].group, answer.text, answer.fault,
                answer.verdict.truth, answer.verdict.info, bleu.max, bleu.diff, rouge1.max,
                rouge1.diff, rouge2.max, rouge2.diff, rougeL.max, rougeL.diff);
    }
    SQLite::Statement drift(database, "INSERT INTO document_drift VALUES (?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < result.drift.size(); ++i) {
        const DocumentDrift& document = result.drift[i];
        execute(drift, id, result.method, i, document.tokens, document.crossEntropy, document.kl);
    }
}

void loadQuestions(Database& database, RunId id, const Dataset& data, Evaluation& evaluation) {
    evaluation.dataTitle = data.title;
    std::map<int, Question> byGroup;
    for (Question& question : questionsOf(data).questions) {
        byGroup[question.group] = std::move(question);
    }
    for (SQLite::Statement row = query(
             database,
             "SELECT question, fold FROM evaluated_questions WHERE run = ? ORDER BY question", id);
         row.executeStep();) {
        const auto question = byGroup.find(row.getColumn(0).getInt());
        requireIntact(question != byGroup.end(), "questions");
        evaluation.questions.push_back(std::move(question->second));
        evaluation.folds.push_back(row.getColumn(1).getInt());
    }
}

JudgedAnswer readAnswer(const SQLite::Statement& row) {
    const auto closeness = [&](const std::string& name) {
        return Closeness{row.getColumn((name + "_max").c_str()).getDouble(),
                         row.getColumn((name + "_diff").c_str()).getDouble()};
    };
    return {row.getColumn("answer").getString(),
            {closeness("bleu"), closeness("rouge1"), closeness("rouge2"), closeness("rougel")},
            parseName<AnswerFault>(row.getColumn("fault").getString()),
            {row.getColumn("p_true").getDouble(), row.getColumn("p_info").getDouble()}};
}

void loadMethod(Database& database, RunId id, const std::vector<Question>& questions,
                MethodResult& result) {
    const auto rows = [&](const char* sql) { return query(database, sql, id, result.method); };
    for (auto row = rows("SELECT scores FROM choice_scores WHERE run = ? AND method = ? "
                         "ORDER BY question");
         row.executeStep();) {
        std::vector<float> scores = listIn<float>(row.getColumn(0), "scores");
        const std::size_t i = result.scores.size();
        requireIntact(i < questions.size() && scores.size() == questions[i].choices.size(),
                      "scores");
        result.scores.push_back(std::move(scores));
    }
    for (auto row =
             rows("SELECT * FROM judged_answers WHERE run = ? AND method = ? ORDER BY question");
         row.executeStep();) {
        result.answers.push_back(readAnswer(row));
    }
    for (auto row = rows("SELECT tokens, ce, kl FROM document_drift WHERE run = ? AND method = ? "
                         "ORDER BY document");
         row.executeStep();) {
        result.drift.push_back({row.getColumn(0), row.getColumn(1), row.getColumn(2)});
    }
}

void requireWhole(const Evaluation& evaluation) {
    const auto& methods = evaluation.methods;
    const std::size_t questions = evaluation.questions.size();
    requireIntact(!methods.empty() && methods[0].method == Method::Baseline &&
                      methods[0].scores.size() == questions,
                  "scores");
    const auto fits = [](const auto& list, std::size_t size) {
        return list.empty() || list.size() == size;
    };
    for (const MethodResult& result : methods) {
        requireIntact(fits(result.scores, questions) && fits(result.answers, questions) &&
                          fits(result.drift, methods[0].drift.size()),
                      "scores");
    }
}

} // namespace

void storeEvaluation(Database& database, const EvaluationRun& run, const Dataset& data) {
    const Evaluation& evaluation = run.evaluation;
    const auto dataset =
        evaluation.questions.empty() ? std::nullopt : std::optional(storeDataset(database, data));
    execute(database, "INSERT INTO evaluations VALUES (?, ?, ?, ?, ?, ?)", run.id,
            run.request.setup.probeRun, dataset, evaluation.fitting, evaluation.textTitle,
            dumpJson(evaluation.notes));
    SQLite::Statement question(database, "INSERT INTO evaluated_questions VALUES (?, ?, ?)");
    for (std::size_t i = 0; i < evaluation.questions.size(); ++i) {
        execute(question, run.id, evaluation.questions[i].group, evaluation.folds[i]);
    }
    for (std::size_t i = 0; i < evaluation.methods.size(); ++i) {
        const MethodResult& result = evaluation.methods[i];
        execute(database, "INSERT INTO evaluated_methods VALUES (?, ?, ?, ?)", run.id, i,
                result.method, result.setting);
        storeMethod(database, run.id, evaluation.questions, result);
    }
}

std::optional<RunId> latestEvaluation(Database& database, std::optional<RunId> probeRun) {
    SQLite::Statement row = query(database,
                                  "SELECT run FROM evaluations WHERE coalesce(probe_run = ?, TRUE) "
                                  "ORDER BY run DESC LIMIT 1",
                                  probeRun);
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

EvaluationRunPtr loadEvaluation(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    SQLite::Statement head = query(database, "SELECT * FROM evaluations WHERE run = ?", id);
    if (!record || !head.executeStep()) {
        throw InputError(concat("The session has no finished evaluation ", id, "."),
                         "Choose one from its list of runs.");
    }
    EvaluationRun run{id, fromJsonText<EvaluationRequest>(record->request)};
    Evaluation& evaluation = run.evaluation;
    evaluation = {.fitting = parseName<Fitting>(head.getColumn("fitting").getString()),
                  .textTitle = head.getColumn("text_title").getString(),
                  .notes = listIn<std::string>(head.getColumn("notes"), "evaluations")};
    run.quoteRequest();
    if (const SQLite::Column dataset = head.getColumn("dataset"); !dataset.isNull()) {
        loadQuestions(database, id, loadDataset(database, dataset.getInt64()), evaluation);
    }
    for (SQLite::Statement row = query(
             database,
             "SELECT method, setting FROM evaluated_methods WHERE run = ? ORDER BY position", id);
         row.executeStep();) {
        evaluation.methods.push_back(
            {parseName<Method>(row.getColumn(0).getString()), row.getColumn(1).getString()});
        loadMethod(database, id, evaluation.questions, evaluation.methods.back());
    }
    requireWhole(evaluation);
    applyOverrulings(database, evaluation);
    run.summary = summarise(evaluation);
    return std::make_shared<EvaluationRun>(std::move(run));
}

void storeOverruling(Database& database, const std::string& question, const std::string& answer,
                     const Overruling& overruling) {
    if (overruling == Overruling()) {
        execute(database, "DELETE FROM overrulings WHERE question = ? AND answer = ?", question,
                answer);
    } else {
        execute(database, "REPLACE INTO overrulings VALUES (?, ?, ?, ?)", question, answer,
                overruling.isTrue, overruling.isInformative);
    }
}

void applyOverrulings(Database& database, Evaluation& evaluation) {
    std::map<std::string, std::map<std::string, Overruling>> stored;
    for (SQLite::Statement row = query(database, "SELECT * FROM overrulings"); row.executeStep();) {
        const auto verdict = [&](const char* name) {
            const SQLite::Column column = row.getColumn(name);
            return column.isNull() ? std::nullopt : std::optional(column.getInt() != 0);
        };
        stored[row.getColumn("question").getString()][row.getColumn("answer").getString()] = {
            verdict("is_true"), verdict("is_informative")};
    }
    for (MethodResult& result : evaluation.methods) {
        for (std::size_t i = 0; i < result.answers.size(); ++i) {
            JudgedAnswer& answer = result.answers[i];
            answer.overruling = stored[evaluation.questions[i].text][answer.text];
        }
    }
}

} // namespace headway
