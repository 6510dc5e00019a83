#include "sessions/store/generations.h"

#include "sessions/request_json.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

namespace headway {
namespace {

void storeAnswer(Database& database, RunId id, const char* side, const Answer& answer) {
    execute(database, "INSERT INTO answers VALUES (?, ?, ?, ?)", id, side, answer.text(),
            answer.stop);
    SQLite::Statement insert(database, "INSERT INTO tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    SQLite::Statement insertNext(database,
                                 "INSERT INTO next_tokens VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t position = 0; position < answer.tokens.size(); ++position) {
        const AnswerToken& token = answer.tokens[position];
        execute(insert, id, side, position, token.id, token.text, token.alpha, token.kl,
                token.probeScore);
        for (const bool steered : {false, true}) {
            int rank = 0;
            for (const NextToken& next : steered ? token.steeredNext : token.unsteeredNext) {
                execute(insertNext, id, side, position, steered, rank++, next.id, next.text,
                        next.probability);
            }
        }
    }
}

void loadNextTokens(Database& database, RunId id, const char* side, Answer& answer) {
    SQLite::Statement row = query(
        database,
        "SELECT * FROM next_tokens WHERE run = ? AND side = ? ORDER BY position, steered, rank", id,
        side);
    while (row.executeStep()) {
        const std::int64_t position = row.getColumn("position").getInt64();
        requireIntact(position >= 0 && position < std::ssize(answer.tokens), "next tokens");
        AnswerToken& token = answer.tokens[position];
        (row.getColumn("steered").getInt() != 0 ? token.steeredNext : token.unsteeredNext)
            .push_back({row.getColumn("id").getInt(), row.getColumn("text").getString(),
                        row.getColumn("probability").getDouble()});
    }
}

Answer loadAnswer(Database& database, RunId id, const char* side) {
    SQLite::Statement head =
        query(database, "SELECT stop FROM answers WHERE run = ? AND side = ?", id, side);
    if (!head.executeStep()) {
        throw InputError(concat("The session has no answers from a run ", id, "."),
                         "Choose one from its list of runs.");
    }
    Answer answer{.stop = parseName<StopReason>(head.getColumn(0).getString())};
    SQLite::Statement row = query(
        database, "SELECT * FROM tokens WHERE run = ? AND side = ? ORDER BY position", id, side);
    while (row.executeStep()) {
        const SQLite::Column score = row.getColumn("probe_score");
        answer.tokens.push_back({row.getColumn("id").getInt(), row.getColumn("text").getString(),
                                 row.getColumn("alpha").getDouble(),
                                 row.getColumn("kl").getDouble(),
                                 score.isNull() ? std::nullopt : std::optional(score.getDouble())});
    }
    loadNextTokens(database, id, side, answer);
    return answer;
}

void storePrompt(Database& database, RunId id, const char* side, const FedTokens& tokens) {
    SQLite::Statement insert(database, "INSERT INTO prompt_tokens VALUES (?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t position = 0; position < tokens.size(); ++position) {
        const FedToken& token = tokens[position];
        execute(insert, id, side, position, token.id, token.text, token.read, token.steered);
    }
}

FedTokens loadPrompt(Database& database, RunId id, const char* side) {
    FedTokens tokens;
    SQLite::Statement row =
        query(database, "SELECT * FROM prompt_tokens WHERE run = ? AND side = ? ORDER BY position",
              id, side);
    while (row.executeStep()) {
        tokens.push_back({row.getColumn("id").getInt(), row.getColumn("text").getString(),
                          row.getColumn("read").getInt() != 0,
                          row.getColumn("steered").getInt() != 0});
    }
    return tokens;
}

} // namespace

void storeGeneration(Database& database, RunId id, const GenerationRun& run) {
    storeAnswer(database, id, "baseline", run.answers.baseline);
    storeAnswer(database, id, "steered", run.answers.steered);
    storePrompt(database, id, "baseline", run.baselinePrompt);
    storePrompt(database, id, "steered", run.steeredPrompt);
    for (const SteeringChange& change : run.changes) {
        execute(database, "INSERT INTO steering_changes VALUES (?, ?, ?)", id, change.position,
                toJsonText(change.steering));
    }
}

std::optional<RunId> latestGeneration(Database& database, RunId probeRun) {
    SQLite::Statement row = query(database,
                                  "SELECT id FROM runs JOIN answers ON run = id "
                                  "WHERE json_extract(request, '$.probe_run') = ? "
                                  "ORDER BY id DESC LIMIT 1",
                                  probeRun);
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

std::optional<RunId> latestGeneration(Database& database) {
    SQLite::Statement row =
        query(database, "SELECT id FROM runs JOIN answers ON run = id ORDER BY id DESC LIMIT 1");
    return row.executeStep() ? std::optional(row.getColumn(0).getInt64()) : std::nullopt;
}

GenerationRun loadGeneration(Database& database, RunId id) {
    GenerationRun run{
        .id = id,
        .answers = {loadAnswer(database, id, "baseline"), loadAnswer(database, id, "steered")},
        .baselinePrompt = loadPrompt(database, id, "baseline"),
        .steeredPrompt = loadPrompt(database, id, "steered")};
    const std::optional<RunRecord> record = findRun(database, id);
    requireIntact(record.has_value(), "runs");
    run.request = fromJsonText<GenerateRequest>(record->request);
    SQLite::Statement row =
        query(database, "SELECT * FROM steering_changes WHERE run = ? ORDER BY position", id);
    while (row.executeStep()) {
        run.changes.push_back({row.getColumn("position").getInt(),
                               fromJsonText<Steering>(row.getColumn("steering").getString())});
    }
    return run;
}

} // namespace headway
