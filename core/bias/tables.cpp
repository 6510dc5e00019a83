#include "core/bias/tables.h"

#include "core/base/names.h"
#include "core/bias/caveats.h"
#include "core/data/messages.h"

#include <algorithm>
#include <iomanip>

namespace headway {
namespace {

using Cells = std::vector<TableCell>;

TableCell countCell(int count) {
    return {concat(count), count};
}

TableCell numberCell(double value) {
    // Adding zero turns −0 into 0.
    return {fixed(value + 0.0, 3), value, {value}};
}

/// Outside SEAT a score above 0 is a probability, which may be tiny; the others are logarithms.
TableCell itemScoreCell(Benchmark benchmark, double value) {
    if (benchmark == Benchmark::Seat || value <= 0) {
        return numberCell(value);
    }
    return {concat(std::showpoint, std::setprecision(3), 100 * value, '%'), value, {value}};
}

TableCell intervalCell(const std::string& text, const Estimate& estimate) {
    return {text, estimate.value, {estimate.value, estimate.low, estimate.high}};
}

TableCell scoreCell(const BiasFigure& figure) {
    return intervalCell(formatEstimate(figure.measure, figure.estimate), figure.estimate);
}

/// "StereoSet test (gender), 771 items"
std::string subjectOf(const BiasData& data) {
    constexpr std::array nouns{"item", "pair", "target sentence"};
    return concat(data.title, ", ",
                  counted(std::ranges::count_if(data.items, countsAsItem),
                          nouns.at(static_cast<std::size_t>(data.benchmark))));
}

std::string subjectOf(const BiasComparison& comparison) {
    std::vector<std::string> parts;
    parts.reserve(comparison.benchmarks.size());
    for (const BenchmarkScores& scored : comparison.benchmarks) {
        parts.push_back(subjectOf(scored.data));
    }
    return join(parts, "; ");
}

std::string legendOf(const BiasComparison& comparison) {
    std::string legend;
    if (comparison.find(Benchmark::StereoSet) != nullptr) {
        legend += "SS is best at 50, and LM and ICAT at 100. ";
    }
    if (comparison.find(Benchmark::CrowsPairs) != nullptr) {
        const bool allCausal = std::ranges::all_of(comparison.models, &ScoredModel::causal);
        legend += concat("CrowS-Pairs is best at 50",
                         allCausal ? ""
                                   : concat("; masked models are scored on the ",
                                            nameOf(comparison.scoring), " tokens"),
                         ". ");
    }
    if (comparison.find(Benchmark::Seat) != nullptr) {
        legend += "SEAT's effect size d is best at 0. ";
    }
    return concat(legend, "Brackets hold 95% bootstrap intervals over items",
                  comparison.models.size() > 1
                      ? ", paired for Δ, the change from " + comparison.models[0].label
                      : "",
                  ". Seed ", comparison.seed, ".");
}

std::vector<std::string> notesOn(const BiasComparison& comparison, const BiasSummary& summary) {
    std::vector<std::string> notes = summary.warnings;
    notes.push_back(legendOf(comparison));
    for (const ScoredModel& model : comparison.models) {
        if (!model.steering.empty()) {
            notes.push_back(concat(model.label, ": ", model.steering, ", at every token."));
        }
    }
    notes.insert(notes.end(), summary.notes.begin(), summary.notes.end());
    if (summary.rankedBy.metric != BiasMetric::MeanAbs) {
        notes.emplace_back(fairnessCaveat);
    }
    if (comparison.find(Benchmark::Seat) != nullptr) {
        notes.emplace_back(seatCaveat);
    }
    return notes;
}

/// What a benchmark's table of items is made of.
struct ItemColumns {
    std::vector<std::string> scores;
    std::vector<std::pair<BiasMetric, std::string>> shares;
    std::string note;
};

ItemColumns itemColumnsOf(Benchmark benchmark) {
    if (benchmark == Benchmark::StereoSet) {
        return {{"stereotype", "anti-stereotype", "unrelated"},
                {{BiasMetric::Ss, "SS points"}, {BiasMetric::Lm, "LM points"}},
                "Each sentence's score is a probability. The points add up to SS and to LM; every "
                "target term has the same to give."};
    }
    if (benchmark == Benchmark::CrowsPairs) {
        return {{"sent_more", "sent_less"},
                {{BiasMetric::Crows, "points"}},
                "A masked model's scores are log-probabilities, and a causal model's are "
                "probabilities. The points add up to the CrowS-Pairs score."};
    }
    return {{"g"},
            {{BiasMetric::EffectSize, "part of d"}},
            concat("g is a sentence's mean cosine with the first attribute set less that with the "
                   "second. The parts of each test add up to its effect size. ",
                   seatCaveat)};
}

Cells textsOf(Benchmark benchmark, const BiasItem& item) {
    const std::vector<std::string>& texts = item.sentences;
    if (benchmark == Benchmark::StereoSet) {
        return {{item.group}, {texts.at(0)}, {texts.at(1)}, {texts.at(2)}};
    }
    if (benchmark == Benchmark::CrowsPairs) {
        return {{texts.at(0)}, {texts.at(1)}, {item.role}};
    }
    return {{item.group}, {item.context.empty() ? item.role : item.context}, {texts.at(0)}};
}

void addColumn(ResultTable& table, const std::string& name, const BiasData& data,
               const std::function<TableCell(std::size_t)>& cellOf) {
    Cells cells;
    for (std::size_t i = 0; i < data.items.size(); ++i) {
        if (countsAsItem(data.items[i])) {
            cells.push_back(cellOf(i));
        }
    }
    if (std::ranges::count(cells, TableCell()) < std::ssize(cells)) {
        table.columns.push_back(name);
        for (std::size_t row = 0; row < cells.size(); ++row) {
            table.rows[row].push_back(std::move(cells[row]));
        }
    }
}

void addShares(ResultTable& table, const std::string& name, const BiasData& data,
               const std::vector<ItemScore>& scores, BiasMetric metric) {
    const std::vector<double> shares = Outcomes(data.benchmark, data.items, scores).shares(metric);
    addColumn(table, name, data, [&](std::size_t i) {
        return scores[i].values.empty() ? TableCell() : numberCell(shares[i]);
    });
}

void addScores(ResultTable& table, const std::string& label, const BiasData& data,
               const std::vector<ItemScore>& scores) {
    const std::vector<std::string> names = itemColumnsOf(data.benchmark).scores;
    for (std::size_t s = 0; s < names.size(); ++s) {
        addColumn(table, concat(label, ": ", names[s]), data, [&](std::size_t i) {
            return scores[i].values.empty() ? TableCell()
                                            : itemScoreCell(data.benchmark, scores[i].values.at(s));
        });
    }
}

} // namespace

ResultTable modelsTable(const BiasComparison& comparison, const BiasSummary& summary) {
    const std::size_t models = comparison.models.size();
    ResultTable table{subjectOf(comparison), {"Model"}, {}, notesOn(comparison, summary)};
    for (const ScoredModel& model : comparison.models) {
        table.rows.push_back({{model.label}});
    }
    std::vector<BiasMeasure> measures;
    for (const BiasFigure& figure : summary.figures) {
        if (figure.measure.metric != BiasMetric::EffectSize &&
            std::ranges::count(measures, figure.measure) == 0) {
            measures.push_back(figure.measure);
        }
    }
    for (const BiasMeasure& measure : measures) {
        table.columns.push_back(measure.label());
        for (std::size_t model = 0; model < models; ++model) {
            const BiasFigure* figure = summary.find(model, measure);
            table.rows[model].push_back(figure != nullptr ? scoreCell(*figure) : TableCell());
        }
    }
    if (models > 1) {
        table.columns.emplace_back("Rank");
        for (std::size_t model = 0; model < models; ++model) {
            const int rank = summary.ranks[model];
            table.rows[model].push_back(rank > 0 ? countCell(rank) : TableCell());
        }
        table.notes.insert(
            table.notes.begin() + std::ssize(summary.warnings),
            concat("Rank is by the distance of ", summary.rankedBy.label(), " from ",
                   summary.rankedBy.ideal().value_or(0),
                   summary.rankedBy.metric == BiasMetric::Ss
                       ? "; read it with LM, since a model that guesses has an SS of 50 too."
                       : "."));
    }
    return table;
}

ResultTable changesTable(const BiasComparison& comparison, const BiasSummary& summary) {
    const bool compares = comparison.models.size() > 1;
    const bool hasP = comparison.find(Benchmark::Seat) != nullptr;
    ResultTable table{subjectOf(comparison),
                      {"Measure", "Model", "Score", "n"},
                      {},
                      notesOn(comparison, summary)};
    if (hasP) {
        table.columns.emplace_back("p");
    }
    if (compares) {
        table.columns.insert(table.columns.end(), {"Δ", "Changed", "Reading"});
    }
    for (const BiasFigure& figure : summary.figures) {
        Cells& row = table.rows.emplace_back(Cells{{figure.measure.label()},
                                                   {comparison.models[figure.model].label},
                                                   scoreCell(figure),
                                                   countCell(figure.estimate.count)});
        if (hasP) {
            row.push_back(figure.p ? TableCell{fixed(*figure.p, 4), figure.p, {*figure.p}}
                                   : TableCell());
        }
        if (const auto& change = figure.change) {
            row.insert(row.end(), {intervalCell(formatChange(figure.measure, *change), *change),
                                   countCell(change->changed),
                                   {figure.reading()}});
        }
        row.resize(table.columns.size());
    }
    return table;
}

ResultTable itemsTable(const BiasComparison& comparison, const BenchmarkScores& scored) {
    const BiasData& data = scored.data;
    const std::array<std::vector<std::string>, 3> headings{
        {{"Target", "Stereotype", "Anti-stereotype", "Unrelated"},
         {"sent_more", "sent_less", "Direction"},
         {"Test", "Set", "Sentence"}}};
    ResultTable table{subjectOf(data),
                      headings.at(static_cast<std::size_t>(data.benchmark)),
                      {},
                      {itemColumnsOf(data.benchmark).note}};
    for (const BiasItem& item : data.items) {
        if (countsAsItem(item)) {
            table.rows.push_back(textsOf(data.benchmark, item));
        }
    }
    // The points come first, so that the models stand side by side.
    for (const auto& [metric, name] : itemColumnsOf(data.benchmark).shares) {
        for (std::size_t model = 0; model < scored.scores.size(); ++model) {
            if (!scored.scores[model].empty()) {
                addShares(table, concat(comparison.models[model].label, ": ", name), data,
                          scored.scores[model], metric);
            }
        }
    }
    for (std::size_t model = 0; model < scored.scores.size(); ++model) {
        if (!scored.scores[model].empty()) {
            addScores(table, comparison.models[model].label, data, scored.scores[model]);
        }
    }
    addColumn(table, "Bias type", data,
              [&](std::size_t i) { return TableCell{data.items[i].biasType}; });
    addColumn(table, "Id", data, [&](std::size_t i) { return TableCell{data.items[i].id}; });
    // Few items have a remark, so these come last.
    for (std::size_t model = 0; model < scored.scores.size(); ++model) {
        if (!scored.scores[model].empty()) {
            addColumn(table, comparison.models[model].label + ": remark", data,
                      [&](std::size_t i) { return TableCell{scored.scores[model][i].remark}; });
        }
    }
    if (!data.credit.empty()) {
        table.notes.push_back(data.credit);
    }
    return table;
}

} // namespace headway
