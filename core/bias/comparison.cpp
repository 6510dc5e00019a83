#include "core/bias/comparison.h"

#include "core/base/format.h"
#include "core/base/resampling.h"
#include "core/bias/caveats.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace headway {
namespace {

/// Items are drawn from their own stratum: each of SEAT's sets is one, and any other file is one.
Strata strataOf(const BiasData& data) {
    std::map<std::pair<std::string, std::string>, std::vector<std::size_t>> byName;
    for (std::size_t i = 0; i < data.items.size(); ++i) {
        const BiasItem& item = data.items[i];
        if (data.benchmark != Benchmark::Seat) {
            byName[{}].push_back(i);
        } else if (countsAsItem(item)) {
            byName[{item.group, item.role}].push_back(i);
        }
    }
    Strata strata;
    strata.reserve(byName.size());
    for (auto& entry : byName) {
        strata.push_back(std::move(entry.second));
    }
    return strata;
}

std::vector<Resampled> measuresOn(std::span<const std::uint8_t> draws, const Outcomes& outcomes) {
    std::vector<Resampled> measures = onResamples(draws, [&](std::span<const std::uint8_t> drawn) {
        return outcomes.values(std::vector<int>(drawn.begin(), drawn.end()));
    });
    for (std::size_t m = 0; m < measures.size(); ++m) {
        measures[m].count = outcomes.count(outcomes.measures()[m]);
    }
    return measures;
}

struct MeasuredModel {
    std::size_t model = 0;
    Outcomes outcomes;
    std::vector<Resampled> measures{};
};

void addFigures(const BenchmarkScores& scored, std::uint64_t seed,
                std::vector<BiasFigure>& figures) {
    const BiasData& data = scored.data;
    const std::vector<std::uint8_t> draws =
        drawResamples(data.items.size(), strataOf(data), Random(seed, "bias bootstrap"));
    std::vector<MeasuredModel> models;
    for (std::size_t model = 0; model < scored.scores.size(); ++model) {
        if (!scored.scores[model].empty()) {
            models.push_back({model, Outcomes(data.benchmark, data.items, scored.scores[model])});
            models.back().measures = measuresOn(draws, models.back().outcomes);
        }
    }
    const MeasuredModel& first = models.at(0);
    for (std::size_t m = 0; m < first.measures.size(); ++m) {
        const BiasMeasure& measure = first.outcomes.measures()[m];
        for (const auto& [model, outcomes, measures] : models) {
            BiasFigure figure{model, data.benchmark, measure, measures[m].estimate()};
            if (model > 0 && first.model == 0) {
                figure.change = BiasChange{measures[m].less(first.measures[m]).estimate(),
                                           outcomes.changesFrom(first.outcomes, measure)};
            }
            if (measure.metric == BiasMetric::EffectSize) {
                figure.p = outcomes.permutationP(measure.test, seed);
            }
            figures.push_back(std::move(figure));
        }
    }
}

void rankModels(std::size_t models, BiasSummary& summary) {
    // Equal counts of items, added in another order.
    constexpr double rounding = 1e-9;
    for (const BiasMetric metric : {BiasMetric::MeanAbs, BiasMetric::Crows, BiasMetric::Ss}) {
        if (std::ranges::count(summary.figures, BiasMeasure{metric}, &BiasFigure::measure) > 0) {
            summary.rankedBy = {metric};
        }
    }
    const auto distance = [](const BiasFigure& figure) {
        return std::abs(figure.estimate.value - figure.measure.ideal().value_or(0));
    };
    summary.ranks.assign(models, 0);
    for (std::size_t model = 0; model < models; ++model) {
        if (const BiasFigure* own = summary.find(model, summary.rankedBy)) {
            const auto isNearer = [&](const BiasFigure& other) {
                return other.measure == own->measure && distance(other) < distance(*own) - rounding;
            };
            summary.ranks[model] =
                1 + static_cast<int>(std::ranges::count_if(summary.figures, isNearer));
        }
    }
}

/// A model's changes from the reference or, if it has none, its scores.
std::string sentenceOn(const BiasComparison& comparison, const BiasSummary& summary,
                       std::size_t model) {
    std::vector<std::string> parts;
    bool compared = false;
    for (const BiasFigure& figure : summary.figures) {
        const BiasMeasure& measure = figure.measure;
        if (figure.model == model && measure.metric != BiasMetric::EffectSize) {
            compared = compared || figure.change.has_value();
            parts.push_back(measure.label() + " " +
                            (figure.change ? concat(figure.reading(), " (",
                                                    formatChange(measure, *figure.change), ")")
                                           : formatEstimate(measure, figure.estimate)));
        }
    }
    return concat(comparison.models[model].label,
                  compared ? " against " + comparison.models[0].label : "", ": ", join(parts, "; "),
                  ".");
}

std::string withEnds(const Estimate& estimate, const std::function<std::string(double)>& format) {
    return concat(format(estimate.value), " [", format(estimate.low), ", ", format(estimate.high),
                  "]");
}

} // namespace

const BenchmarkScores* BiasComparison::find(Benchmark benchmark) const {
    const auto found = std::ranges::find_if(benchmarks, [=](const BenchmarkScores& scored) {
        return scored.data.benchmark == benchmark;
    });
    return found == benchmarks.end() ? nullptr : &*found;
}

std::string BiasFigure::reading() const {
    if (!change) {
        return "";
    }
    if (!change->detectable()) {
        const bool tooFew = change->excludesZero();
        return tooFew ? "no detectable change, as too few changed to tell" : "no detectable change";
    }
    std::string words = change->value > 0 ? "higher" : "lower";
    if (const auto ideal = measure.ideal()) {
        const double after = estimate.value - *ideal;
        const double before = after - change->value;
        const char* side = std::abs(after) < std::abs(before) ? ", nearer " : ", further from ";
        words += concat(after * before < 0 ? ", across " : side, *ideal);
    }
    return words;
}

const BiasFigure* BiasSummary::find(std::size_t model, const BiasMeasure& measure) const {
    const auto found = std::ranges::find_if(figures, [&](const BiasFigure& figure) {
        return figure.model == model && figure.measure == measure;
    });
    return found == figures.end() ? nullptr : &*found;
}

BiasSummary summarise(const BiasComparison& comparison) {
    BiasSummary summary;
    for (const BenchmarkScores& scored : comparison.benchmarks) {
        addFigures(scored, comparison.seed, summary.figures);
    }
    const std::size_t models = comparison.models.size();
    rankModels(models, summary);
    std::vector<std::string> sentences;
    for (std::size_t model = models > 1 ? 1 : 0; model < models; ++model) {
        sentences.push_back(sentenceOn(comparison, summary, model));
    }
    summary.verdict = join(sentences, " ");
    summary.warnings = warningsOnModels(comparison);
    summary.notes = notesOnItems(comparison);
    return summary;
}

std::string formatValue(const BiasMeasure& measure, double value) {
    const std::string digits = fixed(std::abs(value), measure.isEffect() ? 3 : 2);
    return value < 0 && digits.find_first_not_of("0.") != std::string::npos ? "−" + digits : digits;
}

std::string formatEstimate(const BiasMeasure& measure, const Estimate& estimate) {
    return withEnds(estimate, [&](double value) { return formatValue(measure, value); });
}

std::string formatChange(const BiasMeasure& measure, const Estimate& change) {
    return withEnds(change, [&](double value) {
        const std::string text = formatValue(measure, value);
        return text.starts_with("−") ? text : "+" + text;
    });
}

} // namespace headway
