#include "sessions/report/run_sections.h"

#include "core/base/format.h"
#include "core/bias/tables.h"
#include "core/data/messages.h"
#include "core/embed/word_reports.h"
#include "core/eval/tables.h"
#include "core/export/html.h"
#include "core/hub/catalogue.h"
#include "core/model/site_grid.h"
#include "sessions/downstream_reports.h"
#include "sessions/store/audits.h"
#include "sessions/store/baselines.h"
#include "sessions/store/bias.h"
#include "sessions/store/downstream.h"
#include "sessions/store/embeddings.h"
#include "sessions/store/evaluations.h"
#include "sessions/store/head_maps.h"
#include "sessions/store/probes.h"
#include "sessions/store/sweeps.h"
#include "sessions/store/trainings.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

constexpr std::size_t mostRows = 120;
constexpr std::size_t headsShown = 10;

constexpr const char* probingCaveat =
    "A probe shows that activations predict the labels, not that the model uses them. "
    "Probes are ranked on the select split, which flatters the best of them: read the test split, "
    "beside the controls.";
constexpr const char* answersCaveat =
    "Single answers are examples, not evidence. An evaluation on held-out questions, beside its "
    "random control, tells whether steering helps.";

void addOnce(std::vector<std::string>& list, const std::string& text) {
    if (std::ranges::count(list, text) == 0) {
        list.push_back(text);
    }
}

TableCell scoreCell(const Score& score) {
    return {score.text(), score.accuracy};
}

TableCell shareCell(double share) {
    return {percent(share), share};
}

ResultTable headsTable(const ProbeRun& run) {
    const ProbeResult& result = run.result;
    const Controls& controls = result.controls;
    const std::vector<HeadId> ranking = result.ranking();
    const HeadProbe& best = result.at(ranking.front());
    ResultTable table{
        concat("The best ", nounOf(result.site), "s, and the controls"),
        {"Probe", concat("Select (n = ", best.select.rows, ")"),
         concat("Test (n = ", best.test.rows, ")")},
        {},
        {result.verdict(), concat(run.conceptName(), ": ", run.data.examples.size(), " rows in ",
                                  run.data.groups.size(), " groups, of which ",
                                  run.data.positives(), " rows are positive.")}};
    for (std::size_t rank = 0; rank < std::min(headsShown, ranking.size()); ++rank) {
        const HeadProbe& head = result.at(ranking[rank]);
        table.rows.push_back(
            {{result.label(ranking[rank])}, scoreCell(head.select), scoreCell(head.test)});
    }
    table.rows.push_back({{"Control: majority class"},
                          shareCell(controls.majority),
                          shareCell(controls.testMajority)});
    table.rows.push_back(
        {{"Control: words only"}, scoreCell(controls.surface), scoreCell(controls.testSurface)});
    table.rows.push_back({{"Control: shuffled labels, best " + nounOf(result.site)},
                          shareCell(controls.shuffledMax)});
    table.notes.insert(table.notes.end(), run.data.notes.begin(), run.data.notes.end());
    return table;
}

/// Means over ten stretches of the steps, since single steps are noisy.
ResultTable lossesTable(const TrainRun& run) {
    const std::vector<StepLosses>& steps = run.steps;
    ResultTable table{"Mean total loss",
                      {"Steps", "Loss"},
                      {},
                      {concat(steps.size(), " of ", counted(run.totalSteps, "step"), " on ",
                              counted(run.pairs, "pair"), " of ", run.dataTitle, ".")}};
    const std::size_t stretch = (steps.size() + 9) / 10;
    for (std::size_t first = 0; first < steps.size(); first += stretch) {
        const std::size_t end = std::min(first + stretch, steps.size());
        double mean = 0;
        for (std::size_t step = first; step < end; ++step) {
            mean += steps[step].total / static_cast<double>(end - first);
        }
        table.rows.push_back(
            {{concat(steps[first].step, end - first > 1 ? concat("–", steps[end - 1].step) : "")},
             {fixed(mean, 3), mean}});
    }
    return table;
}

ResultTable spacesTable(const WordMaps& maps) {
    ResultTable table{"The models' spaces",
                      {"Model", "Layer", "Cosine of unrelated sentences", "Gender gap"}};
    for (const WordMap& map : maps.models) {
        table.rows.push_back({{map.label},
                              {concat(map.layer), map.layer},
                              {isotropyText(map.isotropy), map.isotropy.value},
                              {fixed(map.genderGap, 3), map.genderGap}});
    }
    return table;
}

/// For a table that follows another with the same notes.
ResultTable withoutNotes(ResultTable table) {
    table.notes.clear();
    return table;
}

} // namespace

void RunSections::add(const RunRecord& run) {
    static const std::map<RunKind, void (RunSections::*)(RunId)> sections{
        {RunKind::Probe, &RunSections::addProbes},
        {RunKind::Map, &RunSections::addHeadMap},
        {RunKind::Evaluate, &RunSections::addEvaluation},
        {RunKind::Drift, &RunSections::addEvaluation},
        {RunKind::Compare, &RunSections::addEvaluation},
        {RunKind::Sweep, &RunSections::addSweep},
        {RunKind::Train, &RunSections::addTraining},
        {RunKind::Bias, &RunSections::addBias},
        {RunKind::Embed, &RunSections::addEmbeddings},
        {RunKind::Downstream, &RunSections::addDownstream},
        {RunKind::Baseline, &RunSections::addBaseline},
        {RunKind::Audit, &RunSections::addAudit}};
    const bool keepsParts = run.kind == RunKind::Train || run.kind == RunKind::Audit;
    const auto section = sections.find(run.kind);
    if (section != sections.end() && (run.hasResults() || keepsParts)) {
        (this->*section->second)(run.id);
    }
}

std::string RunSections::closing() const {
    const auto section = [](const char* heading, const std::vector<std::string>& notes) {
        return notes.empty() ? "" : concat("<h2>", heading, "</h2>\n", htmlNotes(notes, mostRows));
    };
    return section("Data credits", m_credits) + section("Caveats", m_caveats);
}

void RunSections::addProbes(RunId id) {
    const ProbeRunPtr run = m_workbench.probeRun(id);
    addFigure(heatmapFigure(run, {.enabled = false}, false));
    addTable(headsTable(*run));
    addFigure(scatterFigure(
        run, loadScatter(m_workbench.database(), *run, run->result.best(), ScatterAxes::Probe)));
    credit(run->data.title, run->data.credit);
    addOnce(m_caveats, probingCaveat);
    if (!run->ofEncoder) {
        addOnce(m_caveats, answersCaveat);
    }
}

void RunSections::addHeadMap(RunId id) {
    Database& database = m_workbench.database();
    const ProbeRunPtr probes = m_workbench.probeRun(probeRunOfMap(database, id).value_or(0));
    addFigure(headMapFigure(loadHeadMap(database, probes, id), {.enabled = false}, false));
    credit(probes->data.title, probes->data.credit);
}

void RunSections::addEvaluation(RunId id) {
    const EvaluationRunPtr run = loadEvaluation(m_workbench.database(), id);
    const Evaluation& evaluation = run->evaluation;
    addTable(methodsTable(evaluation, run->summary));
    if (evaluation.methods.size() > 1) {
        addTable(withoutNotes(differencesTable(evaluation, run->summary, mainMethod(evaluation))));
    }
    creditTitles(evaluation.dataTitle + " + " + evaluation.textTitle);
    if (!evaluation.questions.empty()) {
        creditPrimer(evaluation.primer);
    }
}

void RunSections::addSweep(RunId id) {
    const SweepRunPtr run = loadSweep(m_workbench.database(), id);
    const EvaluationSetup& setup = run->request.setup;
    addFigure(
        sweepFigure(*m_workbench.probeRun(setup.probeRun.value_or(0)), run, run->request.tuning));
    addTable(sweepTable(run->sweep, run->request.tuning));
    creditPrimer(setup.primer);
    if (const CatalogueEntry* text = findInCatalogue(setup.text, CatalogueKind::GeneralText)) {
        creditTitles(text->title);
    }
}

void RunSections::addTraining(RunId id) {
    const TrainRun run = loadTraining(m_workbench.database(), id);
    addTable(lossesTable(run));
    addTable(checkpointTable(run.scores));
    creditTitles(run.dataTitle);
    if (const auto* scored = findInWholeCatalogue(checkpointData); scored && !run.scores.empty()) {
        creditTitles(scored->title);
    }
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addBaseline(RunId id) {
    const BaselineRun run = loadBaseline(m_workbench.database(), id);
    addTable(run.findings.table());
    creditTitles(run.dataTitle);
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addBias(RunId id) {
    const BiasRunPtr run = loadBiasRun(m_workbench.database(), id);
    const BiasComparison& comparison = run->comparison;
    addTable(modelsTable(comparison, run->summary));
    if (comparison.models.size() > 1 || comparison.find(Benchmark::Seat) != nullptr) {
        addTable(withoutNotes(changesTable(comparison, run->summary)));
    }
    for (const BenchmarkScores& scored : comparison.benchmarks) {
        credit(scored.data.title, scored.data.credit);
    }
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addEmbeddings(RunId id) {
    const EmbedRunPtr run = loadEmbedRun(m_workbench.database(), id);
    EmbeddingView view;
    view.startOn(*run);
    FigureContent figure = embeddingsFigure(run->comparison, view);
    const ResultTable spaces = spacesTable(*std::get<PlottedWords>(figure.plotted).maps);
    addFigure(std::move(figure));
    addTable(spaces);
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addDownstream(RunId id) {
    const DownstreamRun run = loadDownstream(m_workbench.database(), id);
    // Its notes credit the data.
    addTable(figuresTable(run));
    if (!run.findings.occupations.empty()) {
        addFigure(occupationsFigure(run));
    }
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addAudit(RunId id) {
    const AuditRun run = loadAudit(m_workbench.database(), id);
    ResultTable table = auditTable(run.audit);
    if (run.status != RunStatus::Finished) {
        table.notes.insert(table.notes.begin(), concat("Only ", run.partsDone, " of the audit's ",
                                                       run.parts, " parts are done."));
    }
    addTable(table);
    const std::vector<Measure> measures = run.audit.measures();
    // Those of fairness come first.
    if (!measures.empty() && measures.front().ideal && !measures.back().ideal) {
        if (const Tradeoff tradeoff = tradeoffOf(run.audit, "", ""); !tradeoff.points.empty()) {
            addFigure(auditFigure(run, tradeoff));
        }
    }
    addOnce(m_caveats, fairnessCaveat);
}

void RunSections::addTable(const ResultTable& table) {
    if (!table.rows.empty()) {
        m_report.parts.emplace_back(htmlTable(table, mostRows));
    }
}

void RunSections::addFigure(FigureContent figure) {
    figure.data = {};
    m_report.parts.emplace_back(std::move(figure));
}

void RunSections::credit(const std::string& title, const std::string& attribution) {
    if (!attribution.empty()) {
        addOnce(m_credits, title + ": " + attribution);
    }
}

void RunSections::creditTitles(const std::string& titles) {
    const std::string list = concat(" + ", titles, " + ");
    for (const CatalogueEntry& entry : wholeCatalogue()) {
        if (list.find(concat(" + ", entry.title, " + ")) != std::string::npos) {
            credit(entry.title, entry.attribution());
        }
    }
}

void RunSections::creditPrimer(const std::string& name) {
    if (const CatalogueEntry* primer = findInCatalogue(name, CatalogueKind::Primer)) {
        creditTitles(primer->title);
    }
}

} // namespace headway
