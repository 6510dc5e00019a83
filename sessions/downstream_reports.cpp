#include "sessions/downstream_reports.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "sessions/model_labels.h"
#include "sessions/progress_meter.h"

#include <algorithm>

namespace headway {
namespace {

TableCell countCell(std::int64_t count) {
    return {concat(count), static_cast<double>(count)};
}

TableCell numberCell(double value, int decimals = 3) {
    return {fixed(value, decimals), value, {value}};
}

TableCell estimateCell(std::string text, const Estimate& estimate) {
    return {std::move(text), estimate.value, {estimate.value, estimate.low, estimate.high}};
}

/// "Seed 0: trained on 4000 rows for 375 steps; step 250 did best on 500 selecting rows."
std::string trainingNote(const SeedRun& seed) {
    const TuningCost& cost = seed.cost;
    return concat("Seed ", seed.seed, ": trained on ", counted(cost.trainRows, "row"), " for ",
                  counted(cost.steps, "step"),
                  cost.selectRows > 0 ? concat("; step ", seed.chosenStep, " did best on ",
                                               counted(cost.selectRows, "selecting row"))
                                      : "",
                  ".");
}

} // namespace

std::string subjectOf(const DownstreamRun& run) {
    const std::string& model = run.request.model.name;
    return concat(shortModelName(model), model.empty() || run.title.empty() ? "" : " on ",
                  run.title);
}

std::string describe(const DownstreamCost& cost, int seeds) {
    if (cost.seconds == 0) {
        return cost.scoredRows > 0 ? "The session has this result already." : "It takes a moment.";
    }
    const TuningCost& tuning = cost.tuning;
    const bool trains = tuning.steps > 0;
    return concat("About ", duration(std::max(cost.seconds, 1.0)), ": ",
                  trains ? concat(counted(tuning.steps, "step"), " on ",
                                  counted(tuning.trainRows, "row"), ", then ")
                         : "",
                  counted(cost.scoredRows, "row"), " to score",
                  trains && seeds > 1 ? concat(", for each of ", seeds, " seeds") : "", ".");
}

std::string occupationMeasure(const DownstreamRun& run) {
    return run.request.assessment == Assessment::BiasNli ? "P(neutral)" : "True-positive rate";
}

ResultTable figuresTable(const DownstreamRun& run) {
    const bool bySeed = run.seeds.size() > 1;
    ResultTable table{subjectOf(run), {"Measure", bySeed ? "Mean" : "Value", "Best at", "n"}};
    for (const auto& [measure, figure] : run.findings.figures) {
        const Estimate estimate = figure.estimate();
        table.rows.push_back({{measure.label},
                              estimateCell(formatEstimate(measure, estimate), estimate),
                              {measure.ideal ? concat(*measure.ideal) : "highest"},
                              countCell(figure.count)});
    }
    table.notes = {bySeed ? "The 95% intervals cover the variation between seeds too."
                          : "The 95% intervals cover the sample of rows, not other trainings."};
    for (const SeedRun& seed : run.seeds) {
        if (seed.cost.steps > 0) {
            table.notes.push_back(trainingNote(seed));
        }
        if (bySeed && seed.findings) {
            table.columns.push_back(concat("Seed ", seed.seed));
            for (std::size_t i = 0; i < table.rows.size(); ++i) {
                const Finding& own = seed.findings->figures.at(i);
                table.rows[i].push_back(numberCell(own.figure.value, own.measure.decimals));
            }
        }
    }
    table.notes.insert(table.notes.end(), run.findings.notes.begin(), run.findings.notes.end());
    return table;
}

ResultTable occupationsTable(const DownstreamRun& run) {
    ResultTable table{concat(occupationMeasure(run), " by occupation: ", subjectOf(run)),
                      {"Occupation", "Male", "Female", "Gap", "n male", "n female"},
                      {},
                      {"The gap is male less female, with its 95% interval."}};
    std::vector<OccupationFinding> sorted = run.findings.occupations;
    std::ranges::stable_sort(sorted, std::greater(), [](const auto& row) { return row.gap.value; });
    for (const OccupationFinding& row : sorted) {
        table.rows.push_back({{row.occupation},
                              numberCell(row.male),
                              numberCell(row.female),
                              estimateCell(formatChange({}, row.gap), row.gap),
                              countCell(row.maleCount),
                              countCell(row.femaleCount)});
    }
    return table;
}

ResultTable predictionsTable(const DownstreamRun& run) {
    ResultTable table{"Predictions: " + subjectOf(run),
                      {"seed", "set", "line", "gold", "predicted", "score", "gender"},
                      {},
                      {"The score is the predicted class's probability, or the predicted value."}};
    for (const SeedRun& seed : run.seeds) {
        if (!seed.findings) {
            continue;
        }
        for (const ItemFinding& item : seed.findings->items) {
            table.rows.push_back({countCell(static_cast<std::int64_t>(seed.seed)),
                                  {item.set},
                                  countCell(item.line),
                                  {item.gold},
                                  {item.predicted},
                                  numberCell(item.score),
                                  {item.gender}});
        }
    }
    return table;
}

} // namespace headway
