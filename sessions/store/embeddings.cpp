#include "sessions/store/embeddings.h"

#include "sessions/request_json.h"
#include "sessions/store/runs.h"
#include "sessions/store/sql.h"
#include "sessions/store/word_spaces.h"

#include <algorithm>
#include <utility>

namespace headway {
namespace {

Terms termsOf(Database& database, RunId id) {
    Terms terms;
    SQLite::Statement row =
        query(database,
              "SELECT text, group_name FROM embedded_terms WHERE run = ? ORDER BY position", id);
    while (row.executeStep()) {
        terms.push_back(
            {row.getColumn(0).getString(), parseName<WordGroup>(row.getColumn(1).getString())});
    }
    for (const WordGroup group : {WordGroup::Female, WordGroup::Male}) {
        requireIntact(std::ranges::count(terms, group, &Term::group) > 1, "gender terms");
    }
    return terms;
}

} // namespace

void storeEmbedRun(Database& database, RunId id, const EmbedRun& run) {
    for (std::size_t model = 0; model < run.spaces.size(); ++model) {
        execute(database, "INSERT INTO embedded_models VALUES (?, ?, ?, ?)", id, model,
                run.spaces[model], run.comparison.labels[model]);
    }
    SQLite::Statement insert(database, "INSERT INTO embedded_terms VALUES (?, ?, ?, ?)");
    const Terms& terms = run.comparison.terms;
    for (std::size_t term = 0; term < terms.size(); ++term) {
        execute(insert, id, term, terms[term].text, terms[term].group);
    }
}

EmbedRunPtr loadEmbedRun(Database& database, RunId id) {
    const std::optional<RunRecord> record = findRun(database, id);
    if (!record || record->kind != RunKind::Embed || record->status != RunStatus::Finished) {
        throw InputError(concat("Run ", id, " is not a finished embed run of this session."),
                         "`headway runs` lists the runs.");
    }
    auto run = std::make_shared<EmbedRun>();
    run->id = id;
    run->request = fromJsonText<EmbedRequest>(record->request);
    run->comparison.terms = termsOf(database, id);
    SQLite::Statement row =
        query(database, "SELECT space FROM embedded_models WHERE run = ? ORDER BY position", id);
    while (row.executeStep()) {
        run->spaces.push_back(row.getColumn(0).getInt64());
    }
    requireIntact(!run->spaces.empty() && run->spaces.size() <= mostComparedModels &&
                      run->spaces.size() == run->request.models.size(),
                  "compared models");
    loadComparison(database, *run);
    return run;
}

std::optional<RunId> latestEmbedRun(Database& database) {
    const SQLite::Column id = database.execAndGet("SELECT max(run) FROM embedded_models");
    return id.isNull() ? std::nullopt : std::optional(id.getInt64());
}

void loadComparison(Database& database, EmbedRun& run) {
    WordComparison& comparison = run.comparison;
    const std::vector<std::string> texts = textsOf(comparison.terms);
    for (std::size_t model = 0; model < run.spaces.size(); ++model) {
        comparison.labels.push_back(run.request.models[model].label);
        comparison.spaces.push_back(loadWordSpace(database, run.spaces[model], texts));
    }
    loadBlends(database, run);
}

void loadBlends(Database& database, EmbedRun& run) {
    const std::vector<std::string> texts = textsOf(run.comparison.terms);
    SQLite::Statement row = query(
        database,
        "SELECT id, share FROM word_spaces WHERE blend_from = ? AND blend_to = ? ORDER BY share",
        run.spaces.front(), run.spaces.back());
    const std::vector<BlendStop> known = std::exchange(run.comparison.blends, {});
    while (row.executeStep()) {
        const SpaceId space = row.getColumn(0).getInt64();
        const double share = row.getColumn(1).getDouble();
        if (const auto kept = std::ranges::find(known, share, &BlendStop::share);
            kept != known.end()) {
            run.comparison.blends.push_back(*kept);
        } else if (wordsMissing(database, space, texts).empty()) {
            run.comparison.blends.push_back({share, loadWordSpace(database, space, texts)});
        }
    }
}

} // namespace headway
