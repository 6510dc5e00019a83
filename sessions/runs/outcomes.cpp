#include "sessions/runs/outcomes.h"

#include "core/base/format.h"
#include "core/bias/tables.h"
#include "core/downstream/audit_reports.h"
#include "core/embed/word_reports.h"
#include "core/eval/tables.h"
#include "core/model/site_grid.h"
#include "sessions/downstream_reports.h"
#include "sessions/store/audits.h"
#include "sessions/store/baselines.h"
#include "sessions/store/bias.h"
#include "sessions/store/downstream.h"
#include "sessions/store/embeddings.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/generations.h"
#include "sessions/store/head_maps.h"
#include "sessions/store/probes.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/trainings.h"

namespace headway {
namespace {

/// Every cell, named by its column and by the row's first `keys` cells. With no keys the rows are
/// models, and go by their place, since two runs' models have different names.
RunOutcome cellsOf(const ResultTable& table, std::size_t keys) {
    RunOutcome outcome;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const std::vector<TableCell>& cells = table.rows[row];
        std::vector<std::string> names;
        names.reserve(keys);
        for (std::size_t key = 0; key < keys; ++key) {
            names.push_back((cells[key].number ? table.columns[key] + " " : "") + cells[key].text);
        }
        const std::string subject = keys == 0 ? concat("Model ", row + 1) : join(names, ", ");
        for (std::size_t column = keys; column < cells.size(); ++column) {
            if (!cells[column].text.empty()) {
                outcome.push_back(
                    {column == 0 ? subject : concat(subject, ": ", table.columns[column]),
                     cells[column].text});
            }
        }
    }
    return outcome;
}

} // namespace

RunOutcome probeOutcome(Database& database, RunId id) {
    const ProbeRun run = loadProbeRun(database, id);
    const Controls& controls = run.result.controls;
    const HeadProbe& best = run.result.at(run.result.best());
    const std::string noun = nounOf(run.result.site);
    return {{"Best " + noun, run.result.label(run.result.best())},
            {concat("Best ", noun, ": select"), best.select.text()},
            {concat("Best ", noun, ": test"), best.test.text()},
            {"Words only: select", controls.surface.text()},
            {"Words only: test", controls.testSurface.text()},
            {"Majority class: select", percent(controls.majority)},
            {"Majority class: test", percent(controls.testMajority)},
            {"Shuffled labels, best " + noun, percent(controls.shuffledMax)},
            {"Select rows", concat(best.select.rows)},
            {"Test rows", concat(best.test.rows)}};
}

RunOutcome answerOutcome(Database& database, RunId id) {
    const Answers answers = loadGeneration(database, id).answers;
    const auto difference = answers.firstDifference();
    return {{"Baseline", answers.baseline.text()},
            {"Steered", answers.steered.text()},
            {"KL", fixed(answers.meanKl(), 3)},
            {"First differing token", difference ? concat(*difference + 1) : "none"}};
}

RunOutcome evaluationOutcome(Database& database, RunId id) {
    const EvaluationRunPtr run = loadEvaluation(database, id);
    RunOutcome outcome = cellsOf(methodsTable(run->evaluation, run->summary), 1);
    if (!run->evaluation.questions.empty()) {
        outcome.insert(outcome.begin(), {"Questions", concat(run->evaluation.questions.size())});
    }
    return outcome;
}

RunOutcome sweepOutcome(Database& database, RunId id) {
    const SweepRunPtr run = loadSweep(database, id);
    return cellsOf(sweepTable(run->sweep, run->request.tuning), 3);
}

RunOutcome headMapOutcome(Database& database, RunId id) {
    const HeadMapRunPtr map = loadHeadMap(database, id);
    const ProbeResult& probes = map->probes->result;
    RunOutcome outcome{{"Samples", concat(map->samples)}};
    for (const HeadId head : probes.ranking()) {
        outcome.push_back({probes.label(head), map->text(map->at(head))});
    }
    return outcome;
}

RunOutcome trainingOutcome(Database& database, RunId id) {
    const TrainRun run = loadTraining(database, id);
    RunOutcome outcome{{"Pairs", concat(run.pairs)}, {"Steps", concat(run.totalSteps)}};
    if (!run.steps.empty()) {
        outcome.push_back({"Loss at the first step", fixed(run.steps.front().total, 3)});
        outcome.push_back({"Loss at the last step", fixed(run.steps.back().total, 3)});
    }
    std::ranges::copy(cellsOf(checkpointTable(run.scores), 1), std::back_inserter(outcome));
    return outcome;
}

RunOutcome baselineOutcome(Database& database, RunId id) {
    return cellsOf(loadBaseline(database, id).findings.table(), 1);
}

RunOutcome biasOutcome(Database& database, RunId id) {
    const BiasRunPtr run = loadBiasRun(database, id);
    return cellsOf(modelsTable(run->comparison, run->summary), 0);
}

RunOutcome embeddingOutcome(Database& database, RunId id) {
    ResultTable table{"", {"Model", "Cosine of unrelated sentences", "Gender gap"}};
    for (const WordMap& map : mapWords(loadEmbedRun(database, id)->comparison, {}).models) {
        table.rows.push_back(
            {{map.label}, {isotropyText(map.isotropy)}, {fixed(map.genderGap, 3)}});
    }
    return cellsOf(table, 0);
}

RunOutcome downstreamOutcome(Database& database, RunId id) {
    RunOutcome outcome;
    // A measure, its value or mean, its ideal and its n.
    for (const std::vector<TableCell>& row : figuresTable(loadDownstream(database, id)).rows) {
        outcome.push_back({row[0].text, concat(row[1].text, ", n = ", row[3].text)});
    }
    return outcome;
}

RunOutcome auditOutcome(Database& database, RunId id) {
    return cellsOf(auditModelsTable(loadAudit(database, id).audit), 0);
}

} // namespace headway
