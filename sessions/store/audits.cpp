#include "sessions/store/audits.h"

#include "core/base/json.h"
#include "sessions/request_json.h"
#include "sessions/store/checked_columns.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <cmath>

namespace headway {
namespace {

constexpr std::string_view storedRows = "audit results";

void storeFigures(Database& database, RunId run, const std::vector<AuditFigure>& figures) {
    SQLite::Statement add(
        database,
        "INSERT INTO audit_figures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (std::size_t i = 0; i < figures.size(); ++i) {
        const auto& [model, measure, estimate, change, detectable] = figures[i];
        // SQLite stores what is not a number as null.
        const Estimate delta = change.value_or(Estimate{NAN, NAN, NAN});
        execute(add, run, i, model, measure.benchmark, measure.key, measure.label, measure.ideal,
                measure.decimals, measure.headline, estimate.count, estimate.value, estimate.low,
                estimate.high, delta.value, delta.low, delta.high,
                change ? std::optional(detectable) : std::nullopt);
    }
}

RunId newestRun(Database& database) {
    return database.execAndGet("SELECT max(id) FROM runs").getInt64();
}

std::size_t modelOf(const SQLite::Statement& row, const Audit& audit) {
    const auto model = static_cast<std::size_t>(row.getColumn("model").getInt64());
    requireIntact(model < audit.models.size(), storedRows);
    return model;
}

void loadFigures(Database& database, RunId run, Audit& audit) {
    SQLite::Statement row =
        query(database, "SELECT * FROM audit_figures WHERE run = ? ORDER BY position", run);
    const auto text = [&](const char* name) { return row.getColumn(name).getString(); };
    const auto whole = [&](const char* name) { return row.getColumn(name).getInt(); };
    const auto number = [&](const char* name) {
        return row.isColumnNull(name) ? std::nan("") : row.getColumn(name).getDouble();
    };
    while (row.executeStep()) {
        AuditFigure figure{modelOf(row, audit),
                           {text("benchmark"), text("key"), text("label"), std::nullopt,
                            decimalsIn(row.getColumn("decimals")), whole("headline") != 0},
                           {number("value"), number("low"), number("high"), whole("items")}};
        if (!row.isColumnNull("ideal")) {
            figure.measure.ideal = number("ideal");
        }
        if (!row.isColumnNull("detectable")) {
            figure.change = {number("change"), number("change_low"), number("change_high"),
                             whole("items")};
            figure.detectable = whole("detectable") != 0;
        }
        audit.figures.push_back(std::move(figure));
    }
}

} // namespace

RunId storeAudit(Database& database, const AuditRun& run) {
    const Audit& audit = run.audit;
    Transaction transaction(database);
    const RunId last = newestRun(database);
    execute(database, "DELETE FROM audits WHERE run = ?", run.id);
    execute(database, "INSERT INTO audits VALUES (?, ?, ?, ?, ?, ?)", run.id, run.parts,
            run.partsDone, last, dumpJson(audit.warnings), dumpJson(audit.notes));
    for (std::size_t i = 0; i < audit.models.size(); ++i) {
        const auto& [label, name, fingerprint] = audit.models[i];
        execute(database, "INSERT INTO audit_models VALUES (?, ?, ?, ?, ?)", run.id, i, label, name,
                fingerprint);
    }
    storeFigures(database, run.id, audit.figures);
    for (std::size_t i = 0; i < audit.omissions.size(); ++i) {
        const auto& [model, benchmark, reason, failed] = audit.omissions[i];
        execute(database, "INSERT INTO audit_omissions VALUES (?, ?, ?, ?, ?, ?)", run.id, i, model,
                benchmark, reason, failed);
    }
    transaction.commit();
    return last;
}

AuditRun loadAudit(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    SQLite::Statement head =
        query(database,
              "SELECT parts, parts_done, last_run, warnings, notes FROM audits WHERE run = ?", id);
    if (!record || !head.executeStep()) {
        throw InputError(concat("Run ", id, " of the session is no audit."),
                         "Choose one from its list of runs.");
    }
    AuditRun run{id,
                 fromJsonText<AuditRequest>(record->request),
                 record->status,
                 record->summary,
                 head.getColumn(0).getInt(),
                 head.getColumn(1).getInt(),
                 head.getColumn(2).getInt64(),
                 {.warnings = listIn<std::string>(head.getColumn(3), storedRows),
                  .notes = listIn<std::string>(head.getColumn(4), storedRows)}};
    SQLite::Statement model =
        query(database,
              "SELECT label, name, fingerprint FROM audit_models WHERE run = ? ORDER BY model", id);
    while (model.executeStep()) {
        run.audit.models.push_back({model.getColumn(0).getString(), model.getColumn(1).getString(),
                                    model.getColumn(2).getString()});
    }
    requireIntact(!run.audit.models.empty(), storedRows);
    loadFigures(database, id, run.audit);
    SQLite::Statement row =
        query(database, "SELECT * FROM audit_omissions WHERE run = ? ORDER BY position", id);
    while (row.executeStep()) {
        run.audit.omissions.push_back(
            {modelOf(row, run.audit), row.getColumn("benchmark").getString(),
             row.getColumn("reason").getString(), row.getColumn("failed").getInt() != 0});
    }
    return run;
}

std::optional<RunId> latestAudit(Database& database, std::optional<bool> ablation) {
    SQLite::Statement row =
        query(database, "SELECT id, request FROM runs JOIN audits ON id = run ORDER BY id DESC");
    while (row.executeStep()) {
        if (!ablation ||
            fromJsonText<AuditRequest>(row.getColumn(1).getString()).ablation.has_value() ==
                *ablation) {
            return row.getColumn(0).getInt64();
        }
    }
    return std::nullopt;
}

AuditRun requireAudit(Database& database, std::optional<RunId> id) {
    id = id ? id : latestAudit(database);
    if (!id) {
        throw InputError("The session has no audit.",
                         "Run `headway audit` or `headway ablate` with this --session first.");
    }
    return loadAudit(database, *id);
}

bool isNewestWork(Database& database, const AuditRun& run) {
    // A crash leaves the part that was under way after the last one that was stored.
    return newestRun(database) <= run.lastRun + (run.status == RunStatus::Interrupted ? 1 : 0);
}

} // namespace headway
