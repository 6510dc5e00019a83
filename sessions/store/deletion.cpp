#include "sessions/store/deletion.h"

#include "core/data/messages.h"
#include "sessions/probe_activations.h"
#include "sessions/store/probes.h"
#include "sessions/store/run_labels.h"
#include "sessions/store/run_owners.h"
#include "sessions/store/run_references.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"

#include <algorithm>

namespace headway {
namespace {

std::int64_t sizeOf(Database& database) {
    return database
        .execAndGet("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
        .getInt64();
}

bool hasKind(const std::vector<RunRecord>& runs, const std::set<RunKind>& kinds) {
    return std::ranges::any_of(runs, [&](const auto& run) { return kinds.contains(run.kind); });
}

struct Traces {
    std::set<std::string> keys;
    std::set<std::int64_t> sizes;
};

Traces tracesOf(Database& database, const std::vector<RunRecord>& runs) {
    Traces traces;
    for (const RunRecord& record : runs) {
        if (record.kind != RunKind::Probe || !record.hasResults()) {
            continue;
        }
        try {
            for (const auto& [bytes, key] : activationTraces(loadProbeRun(database, record.id))) {
                traces.sizes.insert(bytes);
                if (key) {
                    traces.keys.insert(*key);
                }
            }
        } catch (const InputError&) {
            // A damaged run has no use for activations, and must not keep any run from going.
            continue;
        }
    }
    return traces;
}

/// Not every key can be told from its run, and no fold's can. So an entry goes if its key is of the
/// deleted runs alone, or if its size suits neither a remaining run nor, perhaps, one of its folds.
void dropUnusedActivations(Database& database, const Traces& deleted,
                           const std::vector<RunRecord>& runs) {
    const Traces remaining = tracesOf(database, runs);
    const bool hasFolds = hasKind(runs, {RunKind::Evaluate, RunKind::Compare, RunKind::Sweep});
    std::vector<std::string> unused;
    SQLite::Statement row =
        query(database, "SELECT key, sum(length(data)) FROM activations GROUP BY key");
    while (row.executeStep()) {
        const std::string key = row.getColumn(0).getString();
        const std::int64_t bytes = row.getColumn(1).getInt64();
        const bool suits =
            remaining.sizes.contains(bytes) || (hasFolds && !deleted.sizes.contains(bytes));
        if (!suits || (deleted.keys.contains(key) && !remaining.keys.contains(key))) {
            unused.push_back(key);
        }
    }
    for (const std::string& key : unused) {
        execute(database, "DELETE FROM activations WHERE key = ?", key);
    }
}

void dropLeftovers(Database& database, const std::vector<RunRecord>& deleted,
                   const Traces& traces) {
    database.exec("DELETE FROM datasets WHERE id NOT IN (SELECT dataset FROM probe_runs UNION "
                  "SELECT dataset FROM evaluations WHERE dataset IS NOT NULL)");
    const std::vector<RunRecord> remaining = listRuns(database);
    // A run under way has filled caches that nothing marks as its own, and they are all that a
    // shard has.
    if (std::ranges::count(remaining, RunStatus::Running, &RunRecord::status) > 0 ||
        hasKind(remaining, {RunKind::Shard})) {
        return;
    }
    database.exec("WITH used AS (SELECT space FROM embedded_models) DELETE FROM word_spaces "
                  "WHERE id NOT IN used AND (blend_from IS NULL OR blend_from NOT IN used OR "
                  "blend_to NOT IN used)");
    if (hasKind(deleted, {RunKind::Probe, RunKind::Shard})) {
        dropUnusedActivations(database, traces, remaining);
    }
    const std::set measuring{RunKind::Evaluate, RunKind::Drift, RunKind::Compare, RunKind::Sweep,
                             RunKind::Bias,     RunKind::Audit, RunKind::Shard};
    if (hasKind(deleted, measuring) && !hasKind(remaining, measuring)) {
        database.exec("DELETE FROM measurements");
    }
}

} // namespace

std::vector<RunId> RunDeletion::ids() const {
    std::vector<RunId> all;
    std::ranges::transform(asked, std::back_inserter(all), &RunRecord::id);
    std::ranges::transform(dependents, std::back_inserter(all), &RunRecord::id);
    return all;
}

std::string RunDeletion::consequences() const {
    constexpr std::size_t mostNamed = 12;
    const char* them = asked.size() == 1 ? "it" : "them";
    std::vector<std::string> sentences;
    std::vector<std::string> names;
    for (const RunRecord& run :
         std::span(dependents).first(std::min(mostNamed, dependents.size()))) {
        names.push_back(concat(run.id, " (", nameOf(run.kind),
                               run.name.empty() ? "" : " " + excerpt(run.name), ")"));
    }
    if (!dependents.empty()) {
        sentences.push_back(concat(
            counted(std::ssize(dependents), "run"), dependents.size() == 1 ? " rests" : " rest",
            " on ", them, ": ", join(names, ", "),
            dependents.size() > mostNamed ? concat(" and ", dependents.size() - mostNamed, " more")
                                          : "",
            "."));
    }
    names.clear();
    for (const SteeringPreset& preset : presets) {
        names.push_back(excerpt(preset.name));
    }
    if (!presets.empty()) {
        sentences.push_back(concat(counted(std::ssize(presets), "preset"),
                                   presets.size() == 1 ? " steers" : " steer", " by ", them, ": ",
                                   join(names, ", "), "."));
    }
    for (const auto* runs : {&asked, &dependents}) {
        for (const RunRecord& run : *runs) {
            if (run.status == RunStatus::Running) {
                sentences.push_back(
                    concat("Run ", run.id, " may still be running on another machine."));
            }
        }
    }
    return join(sentences, " ");
}

RunDeletion planDeletion(Database& database, const std::vector<RunId>& ids) {
    RunDeletion plan;
    std::set<RunId> going(ids.begin(), ids.end());
    for (const RunId id : going) {
        plan.asked.push_back(requireListedRun(database, id));
    }
    const auto goes = [&](RunId id) { return going.contains(id); };
    // A run rests only on earlier ones, so one pass from the oldest finds them all.
    for (const auto& [id, grounds] : groundsOfRuns(database)) {
        if (std::ranges::any_of(grounds, goes) && going.insert(id).second) {
            plan.dependents.push_back(requireListedRun(database, id));
        }
    }
    const auto isAtWork = [&](const RunRecord& run) { return runsHere(database, run); };
    for (const auto* runs : {&plan.asked, &plan.dependents}) {
        if (const auto run = std::ranges::find_if(*runs, isAtWork); run != runs->end()) {
            throw InputError(concat("Run ", run->id,
                                    runs == &plan.asked ? "" : ", which would have to go too,",
                                    " is still running."),
                             "Stop it, or wait until it has ended.");
        }
    }
    for (const SteeringPreset& preset : listPresets(database)) {
        if (goes(preset.probeRun) ||
            std::ranges::any_of(preset.steering.added, [&](const AddedConcept& added) {
                return added.enabled && goes(added.run);
            })) {
            plan.presets.push_back(preset);
        }
    }
    return plan;
}

std::int64_t deleteRuns(Database& database, const std::vector<RunId>& ids) {
    const std::int64_t before = sizeOf(database);
    Transaction transaction(database);
    const RunDeletion plan = planDeletion(database, ids);
    if (!plan.dependents.empty()) {
        throw InputError("Nothing was deleted. " + plan.consequences(), "Delete those too.");
    }
    for (const SteeringPreset& preset : plan.presets) {
        deletePreset(database, preset);
    }
    const Traces traces = tracesOf(database, plan.asked);
    // The newest first, since a foreign key may hold on to an older one.
    for (std::size_t index = plan.asked.size(); index-- > 0;) {
        execute(database, "DELETE FROM runs WHERE id = ?", plan.asked[index].id);
    }
    forgetConcepts(database, {ids.begin(), ids.end()});
    forgetLostRuns(database);
    dropLeftovers(database, plan.asked, traces);
    transaction.commit();
    return before - sizeOf(database);
}

} // namespace headway
