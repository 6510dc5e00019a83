#include "sessions/store/caches.h"

#include "core/base/fingerprint.h"
#include "sessions/store/activations.h"
#include "sessions/store/downstream.h"
#include "sessions/store/measurements.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

const std::string checksumsKey = "shard checksums";

using Checksums = std::map<std::string, std::string>;

Checksums checksumsOf(Database& database) {
    Checksums checksums;
    SQLite::Statement row = query(database,
                                  "SELECT key || ' ' || chunk, data FROM activations UNION ALL "
                                  "SELECT key, value FROM measurements WHERE key != ?",
                                  checksumsKey);
    while (row.executeStep()) {
        checksums[row.getColumn(0).getString()] =
            Fingerprint().add(row.getColumn(1).getString()).hex();
    }
    return checksums;
}

void copyDownstreamRun(Database& from, const RunRecord& record, Database& to) {
    std::map<std::uint64_t, std::string> keys;
    SQLite::Statement row =
        query(from, "SELECT seed, key FROM downstream_seeds WHERE run = ?", record.id);
    while (row.executeStep()) {
        keys[row.getColumn(0).getInt64()] = row.getColumn(1).getString();
    }
    if (std::ranges::all_of(
            keys, [&](const auto& key) { return findScoredSeed(to, key.second).has_value(); })) {
        return;
    }
    DownstreamRun run = loadDownstream(from, record.id);
    // It is finished only once all of it is there.
    execute(to,
            "INSERT INTO runs (kind, status, started, seconds, request, seed, model, "
            "model_fingerprint, data_fingerprint, product_version, summary, host, process) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '', 0)",
            record.kind, RunStatus::Interrupted, record.started, record.seconds, record.request,
            record.seed, record.model, record.modelFingerprint, record.dataFingerprint,
            record.productVersion, record.summary);
    run.id = to.getLastInsertRowid();
    storeDownstream(to, run);
    for (const SeedRun& seed : run.seeds) {
        storeSeedRun(to, run.id, seed, keys.at(seed.seed));
    }
    Transaction transaction(to);
    storeMeanFindings(to, run.id, run.findings);
    execute(to, "UPDATE runs SET status = ? WHERE id = ?", RunStatus::Finished, run.id);
    transaction.commit();
}

} // namespace

std::string partKey(const std::string& key, const Shard& shard) {
    return concat("shard ", shard.name(), " ", key);
}

void copyActivations(Database& from, Database& to) {
    SQLite::Statement keys =
        query(from, "SELECT DISTINCT key FROM activations WHERE key NOT LIKE 'shard %'");
    while (keys.executeStep()) {
        const std::string key = keys.getColumn(0).getString();
        if (hasActivations(to, key)) {
            continue;
        }
        Transaction transaction(to);
        SQLite::Statement insert(to, "REPLACE INTO activations VALUES (?, ?, ?)");
        SQLite::Statement row =
            query(from, "SELECT chunk, data FROM activations WHERE key = ?", key);
        while (row.executeStep()) {
            const SQLite::Column data = row.getColumn(1);
            const void* bytes = data.getBlob();
            insert.bind(3, bytes == nullptr ? "" : bytes, data.getBytes());
            execute(insert, key, row.getColumn(0).getInt64());
        }
        transaction.commit();
    }
}

void copyMeasurements(Database& from, Database& to) {
    for (const RunRecord& run : listRuns(from)) {
        if (run.kind == RunKind::Downstream && run.status == RunStatus::Finished) {
            copyDownstreamRun(from, run, to);
        }
    }
    Transaction transaction(to);
    SQLite::Statement insert(to, "INSERT OR IGNORE INTO measurements VALUES (?, ?)");
    SQLite::Statement row =
        query(from, "SELECT key, value FROM measurements WHERE key != ?", checksumsKey);
    while (row.executeStep()) {
        execute(insert, row.getColumn(0).getString(), row.getColumn(1).getString());
    }
    transaction.commit();
}

std::int64_t countMeasurements(Database& database) {
    return database
        .execAndGet("SELECT (SELECT count(*) FROM measurements) + (SELECT count(DISTINCT key) "
                    "FROM downstream_seeds WHERE notes IS NOT NULL)")
        .getInt64();
}

void storeChecksums(Database& database) {
    storeMeasurements(database, {{checksumsKey, Json(checksumsOf(database))}});
}

bool matchesChecksums(Database& database) {
    const auto stored =
        loadMeasurement(database, checksumsKey).value_or(Json::object()).get<Checksums>();
    return std::ranges::all_of(checksumsOf(database), [&](const auto& row) {
        const auto kept = stored.find(row.first);
        return kept == stored.end() || kept->second == row.second;
    });
}

} // namespace headway
