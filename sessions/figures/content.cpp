#include "sessions/figures/content.h"

#include "core/base/names.h"
#include "core/embed/word_reports.h"
#include "core/eval/tables.h"
#include "core/export/escaping.h"
#include "core/export/html.h"
#include "core/model/site_grid.h"
#include "sessions/downstream_reports.h"
#include "sessions/head_details.h"
#include "sessions/model_labels.h"
#include "sessions/probe_reading.h"
#include "sessions/probing.h"

#include <algorithm>
#include <charconv>

namespace headway {
namespace {

/// In the fewest digits that read back as the same number.
template <typename Number>
TableCell numberCell(Number value) {
    std::array<char, 32> digits{};
    char* end = std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr;
    return {{digits.data(), end}, static_cast<double>(value)};
}

template <typename... Numbers>
void addNumbers(std::vector<TableCell>& row, Numbers... values) {
    (row.push_back(numberCell(values)), ...);
}

/// With a space for each line break and other control character.
std::string inOneLine(std::string text) {
    std::ranges::replace_if(
        text, [](unsigned char c) { return c < ' '; }, ' ');
    return text;
}

std::string nameInTitle(const std::string& name) {
    return clipped(inOneLine(name), 80);
}

/// "SmolLM2-135M-Instruct on Starter set"
std::string subject(const ProbeRun& run) {
    return nameInTitle(shortModelName(run.request.model.name)) + " on " +
           nameInTitle(run.conceptName());
}

/// Follows the word "rows".
std::string readingOf(const ProbeRun& run) {
    return concat(run.request.form == PromptTemplate::Chat ? ", read through a chat template" : "",
                  poolingOf(run) == Pooling::Mean ? ", each a mean over its tokens" : "");
}

ResultTable headsData(const ProbeResult& result, const std::vector<HeadId>& outlined) {
    ResultTable table{.columns = {"layer", "head", "rank", "accuracy", "low", "high", "n",
                                  "test_accuracy", "test_low", "test_high", "test_n", "outlined",
                                  "majority", "surface", "shuffled_max"}};
    table.rows.resize(result.grid.count());
    int rank = 0;
    for (const HeadId head : result.ranking()) {
        const Score& select = result.at(head).select;
        const Score& test = result.at(head).test;
        addNumbers(table.rows[result.grid.index(head)], head.layer, head.head, ++rank,
                   select.accuracy, select.low, select.high, select.rows, test.accuracy, test.low,
                   test.high, test.rows, std::ranges::count(outlined, head),
                   result.controls.majority, result.controls.surface.accuracy,
                   result.controls.shuffledMax);
    }
    return table;
}

ResultTable examplesData(const ProbeRun& probes, const Scatter& scatter) {
    ResultTable table{.columns = {"row", "label", "x", "y", "split", "text"}};
    for (const int label : {0, 1}) {
        const ScatterClass& points = scatter.byLabel.at(label);
        for (std::size_t i = 0; i < points.rows.size(); ++i) {
            const std::int64_t example = points.rows[i];
            std::vector<TableCell>& row = table.rows.emplace_back();
            // The session holds them as floats.
            addNumbers(row, example, label, static_cast<float>(points.x[i]),
                       static_cast<float>(points.y[i]));
            row.push_back({nameOf(probes.split[example])});
            row.push_back({probes.data.examples[example].text});
        }
    }
    std::ranges::sort(table.rows, {}, [](const auto& row) { return *row.front().number; });
    return table;
}

ResultTable wordsData(const Terms& terms, const std::vector<WordMap>& panels) {
    ResultTable table{.columns = {"model", "word", "group", "layer", "x", "y", "lean"}};
    for (const WordMap& map : panels) {
        for (std::size_t term = 0; term < terms.size(); ++term) {
            table.rows.push_back({{map.label}, {terms[term].text}, {nameOf(terms[term].group)}});
            addNumbers(table.rows.back(), map.layer, map.points[term].x, map.points[term].y,
                       map.leans[term]);
        }
    }
    return table;
}

ResultTable tradeoffData(const Tradeoff& tradeoff) {
    ResultTable table{.columns = {"model"}};
    for (const Measure& measure : {tradeoff.fairness, tradeoff.quality}) {
        for (const char* part : {"", " low", " high", " n"}) {
            table.columns.push_back(metricName(measure) + part);
        }
    }
    for (const Tradeoff::Point& point : tradeoff.points) {
        std::vector<TableCell>& row = table.rows.emplace_back();
        row.push_back({point.label});
        for (const Estimate& estimate : {point.fairness, point.quality}) {
            addNumbers(row, estimate.value, estimate.low, estimate.high, estimate.count);
        }
    }
    return table;
}

} // namespace

std::string FigureContent::caption() const {
    return inOneLine(concat(title, title.ends_with('.') ? " " : ". ", legend));
}

std::string FigureContent::latexCaption() const {
    return "\\caption{" + latexText(caption()) + "}";
}

FigureContent heatmapFigure(const ProbeRunPtr& probes, const Steering& steering, bool sorted) {
    const ProbeResult& result = probes->result;
    const std::vector<HeadId> outlined = steeredHeads(steering, *probes);
    return {PlottedHeads{probes, sorted, outlined}, probes->id,
            concat("Probe accuracy", result.site == Site::Heads ? "" : " in the residual stream",
                   ": ", subject(*probes)),
            concat("Select split, n = ", result.heads.front().select.rows, " of ",
                   probes->split.size(), " rows", readingOf(*probes), "; seed ",
                   probes->request.seed, ". The colour bar marks the three controls.",
                   outlined.empty()
                       ? ""
                       : concat(" Outlined: ", nounOf(result.site), "s chosen for steering."),
                   "\n", result.verdict()),
            headsData(result, outlined)};
}

FigureContent scatterFigure(const ProbeRunPtr& probes, const Scatter& scatter) {
    const HeadProbe& probe = probes->result.at(scatter.head);
    return {PlottedExamples{probes, scatter}, probes->id,
            concat(probes->result.label(scatter.head),
                   probes->result.site == Site::Heads ? "" : ", residual stream", ": ",
                   subject(*probes)),
            concat("Select and test rows", readingOf(*probes),
                   ", in axes fitted on the train split; seed ", probes->request.seed,
                   ". Circles: ", nameInTitle(className(probes->request, 1)),
                   "; triangles: ", nameInTitle(className(probes->request, 0)), ".",
                   scatter.boundary ? " Dashed: the probe's threshold." : "", "\nProbe accuracy ",
                   probe.select.text(), " on select (n = ", probe.select.rows, ") and ",
                   probe.test.text(), " on test (n = ", probe.test.rows, "), with 95% intervals."),
            examplesData(*probes, scatter)};
}

FigureContent scatterFigure(const ProbeRunPtr& probes, const Scatter& scatter,
                            ScatterColour colour) {
    FigureContent figure = scatterFigure(probes, scatter);
    if (colour == ScatterColour::Label) {
        return figure;
    }
    const ExampleKinds kinds = exampleKinds(probes->data, colour);
    figure.plotted = PlottedExamples{probes, scatter, kinds};
    figure.legend += concat(" Points are coloured by ", nameOf(colour), ".");
    figure.data.columns.push_back(nameOf(colour));
    for (std::vector<TableCell>& row : figure.data.rows) {
        row.push_back({kinds.names[kinds.ofRow[static_cast<std::size_t>(*row.front().number)]]});
    }
    return figure;
}

FigureContent headMapFigure(const HeadMapRunPtr& map, const Steering& steering, bool sorted) {
    const ProbeResult& result = map->probes->result;
    const std::vector<HeadId> outlined = steeredHeads(steering, *map->probes);
    ResultTable data{
        .columns = {"layer", "head", "value", "low", "high", "n", "accuracy", "outlined"}};
    for (int index = 0; index < result.grid.count(); ++index) {
        const HeadId head = result.grid.at(index);
        const Estimate& cell = map->at(head);
        addNumbers(data.rows.emplace_back(), head.layer, head.head, cell.value, cell.low, cell.high,
                   cell.count, result.at(head).select.accuracy, std::ranges::count(outlined, head));
    }
    return {PlottedHeads{map->probes, sorted, outlined, map}, map->id,
            map->title() + ": " + subject(*map->probes),
            concat(inOneLine(map->legend()),
                   map->isCausal() ? " Struck through: the 95% interval holds 0." : "",
                   outlined.empty() ? "" : " Outlined: heads chosen for steering.", "\n",
                   map->verdict()),
            data};
}

FigureContent sweepFigure(const ProbeRun& probes, const SweepRunPtr& run, const Tuning& tuning) {
    const Sweep& sweep = run->sweep;
    return {PlottedSweep{run, tuning}, run->id,
            concat("Steering sweep",
                   probes.result.site == Site::Heads ? "" : " in the residual stream", ": ",
                   subject(probes)),
            concat("The two folds' select questions, n = ", sweep.questions, "; drift on ",
                   sweep.documents, " documents; ", nameOf(run->request.direction),
                   " directions; seed ", run->request.setup.seed,
                   ". Hatched: over the KL budget. Outlined: the best within it.\n",
                   verdictOn(sweep, tuning)),
            sweepTable(sweep, tuning)};
}

FigureContent embeddingsFigure(const WordComparison& comparison, const EmbeddingView& view) {
    const auto maps = std::make_shared<const WordMaps>(mapWords(comparison, view.map));
    std::vector<WordMap> panels = maps->models;
    if (panels.size() > 1) {
        panels.back() = maps->blendAt(view.blend / 100.0);
    }
    return {PlottedWords{maps, view.blend, view.word}, view.run.value_or(0), titleOf(view.map.kind),
            concat("n = ", captionOf(*maps),
                   view.map.kind == MapKind::Tsne
                       ? " The words have no split."
                       : " The words have no split, nor the map a seed."),
            wordsData(maps->terms, panels)};
}

FigureContent occupationsFigure(const DownstreamRun& run) {
    const std::vector<OccupationFinding>& occupations = run.findings.occupations;
    std::int64_t items = 0;
    for (const OccupationFinding& row : occupations) {
        items += row.maleCount + row.femaleCount;
    }
    return {PlottedOccupations{occupations, occupationMeasure(run)}, run.id,
            "Gaps by occupation: " + clipped(inOneLine(subjectOf(run)), 160),
            concat(occupations.size(),
                   " occupations, sorted by their gap, with 95% intervals; grey where those hold "
                   "0. n = ",
                   items, run.request.predictions.empty() ? " held-out items. " : " predictions. ",
                   run.seeds.size() > 1 ? concat("Mean of ", run.seeds.size(), " seeds from ")
                                        : "Seed ",
                   run.request.seed, "."),
            occupationsTable(run)};
}

FigureContent auditFigure(const AuditRun& run, const Tradeoff& tradeoff) {
    if (tradeoff.points.empty()) {
        throw InputError(concat("No model has both ", tradeoff.fairness.label, " and ",
                                tradeoff.quality.label, "."),
                         "Choose other metrics.");
    }
    const Tradeoff::Point& first = tradeoff.points.front();
    return {tradeoff, run.id, "Fairness against quality",
            concat("Each model's 95% intervals on held-out items, with n = ", first.fairness.count,
                   " for ", tradeoff.fairness.label, " and n = ", first.quality.count, " for ",
                   tradeoff.quality.label, "; ",
                   run.request.seeds > 1 ? concat(run.request.seeds, " seeds from ") : "seed ",
                   run.request.seed,
                   ". Hollow: the reference. Intervals that overlap may still hide a paired "
                   "change, which the audit's table gives.\n",
                   debiasingLimits),
            tradeoffData(tradeoff)};
}

} // namespace headway
