#include "sessions/store/runs.h"

#include "core/base/processes.h"
#include "core/base/version.h"
#include "sessions/failure.h"
#include "sessions/store/run_owners.h"
#include "sessions/store/sql.h"

#include <array>
#include <ctime>

#include <unistd.h>

namespace headway {
namespace {

template <typename... Values>
SQLite::Statement selectRuns(Database& database, const std::string& which,
                             const Values&... values) {
    const std::string sql =
        "SELECT *, id IN (SELECT run FROM sweeps) AS has_grid FROM runs " + which;
    return query(database, sql.c_str(), values...);
}

std::string utcNow() {
    const std::time_t now = std::time(nullptr);
    std::tm parts{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", ::gmtime_r(&now, &parts));
    return text.data();
}

RunRecord readRecord(const Database& database, const SQLite::Statement& row) {
    RunRecord record{
        .id = row.getColumn("id").getInt64(),
        .kind = parseName<RunKind>(row.getColumn("kind").getString()),
        .status = parseName<RunStatus>(row.getColumn("status").getString()),
        .started = row.getColumn("started").getString(),
        .seconds = row.getColumn("seconds").getDouble(),
        .request = row.getColumn("request").getString(),
        .seed = static_cast<std::uint64_t>(row.getColumn("seed").getInt64()),
        .model = row.getColumn("model").getString(),
        .modelFingerprint = row.getColumn("model_fingerprint").getString(),
        .dataFingerprint = row.getColumn("data_fingerprint").getString(),
        .productVersion = row.getColumn("product_version").getString(),
        .summary = row.getColumn("summary").getString(),
        .hasGrid = row.getColumn("has_grid").getInt() != 0,
        .name = row.getColumn("name").getString(),
        .note = row.getColumn("note").getString(),
    };
    if (record.status == RunStatus::Running &&
        isAbandoned(database, record, row.getColumn("host").getString(),
                    row.getColumn("process").getInt())) {
        record.status = RunStatus::Interrupted;
    }
    return record;
}

std::vector<RunRecord> readRecords(const Database& database, SQLite::Statement rows) {
    std::vector<RunRecord> records;
    while (rows.executeStep()) {
        records.push_back(readRecord(database, rows));
    }
    return records;
}

} // namespace

std::vector<RunRecord> listRuns(Database& database) {
    return readRecords(database, selectRuns(database, "ORDER BY id"));
}

std::optional<RunRecord> findRun(Database& database, RunId id) {
    SQLite::Statement row = selectRuns(database, "WHERE id = ?", id);
    return row.executeStep() ? std::optional(readRecord(database, row)) : std::nullopt;
}

void markInterruptedRuns(Database& database) {
    for (const RunRecord& run :
         readRecords(database, selectRuns(database, "WHERE status = ?", RunStatus::Running))) {
        if (run.status != RunStatus::Interrupted) {
            continue;
        }
        try {
            execute(
                database,
                "UPDATE runs SET status = ?, host = '', process = 0 WHERE id = ? AND status = ?",
                run.status, run.id, RunStatus::Running);
        } catch (const SQLite::Exception&) {
            // A full disk must not keep the session from opening. The run reads the same.
            return;
        }
    }
}

RunRecorder::RunRecorder(const SessionFile& session, RunKind kind)
    : m_session(session), m_record{.kind = kind,
                                   .started = utcNow(),
                                   .productVersion = std::string(productVersion())} {}

void RunRecorder::announce() {
    m_record.id = write();
    noteUnrecordedEnd(m_session.database(), m_record.id, false);
}

RunId RunRecorder::finish(RunStatus status, const std::string& summary,
                          const std::function<void(Database&, RunId)>& storeResults) {
    m_record.status = status;
    m_record.summary = summary;
    noteUnrecordedEnd(m_session.database(), m_record.id, true);
    Transaction transaction(m_session.database());
    const RunId id = write();
    if (storeResults) {
        storeResults(m_session.database(), id);
    }
    transaction.commit();
    noteUnrecordedEnd(m_session.database(), m_record.id, false);
    return id;
}

void RunRecorder::fail() noexcept {
    try {
        const Failure failure = currentFailure();
        const bool cancelled = failure.kind == Failure::Kind::Cancelled;
        finish(cancelled ? RunStatus::Cancelled : RunStatus::Failed, cancelled ? "" : failure.cause,
               {});
    } catch (...) {
        // The first failure is the one to report. The run will read as interrupted.
    }
}

RunId RunRecorder::write() {
    Database& database = m_session.database();
    const RunRecord& run = m_record;
    const bool running = run.status == RunStatus::Running;
    const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - m_start;
    // REPLACE would delete the row first, and with it the points that a sweep has stored.
    execute(database,
            "INSERT INTO runs (id, kind, status, started, seconds, request, seed, model, "
            "model_fingerprint, data_fingerprint, product_version, summary, host, process) "
            "VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET status = ?3, seconds = ?5, request = ?6, seed = ?7, "
            "model = ?8, model_fingerprint = ?9, data_fingerprint = ?10, summary = ?12, "
            "host = ?13, process = ?14",
            run.id, run.kind, run.status, run.started, elapsed.count(), run.request, run.seed,
            run.model, run.modelFingerprint, run.dataFingerprint, run.productVersion, run.summary,
            running ? hostName() : "", running ? ::getpid() : 0);
    return run.id != 0 ? run.id : database.getLastInsertRowid();
}

} // namespace headway
