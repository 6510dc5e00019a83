#include "core/downstream/scoring.h"

#include "core/base/names.h"
#include "core/bias/item_scores.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/data/table.h"
#include "core/data/task_formats.h"
#include "core/hub/hub_settings.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

using Draws = std::span<const std::uint8_t>;
using Values = std::vector<double>;

/// A scored row. With classes, the two numbers are their places.
struct Outcome {
    double gold = 0;
    double predicted = 0;
    std::size_t gender = 0;
};
using Outcomes = std::vector<Outcome>;

/// 0 where there is nothing to divide by, as scikit-learn has it.
double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

Measure qualityMeasure(const TaskData& data, const std::string& key, const std::string& label,
                       bool headline) {
    return {nameOf(data.task), key, concat(data.title, " ", label), std::nullopt, 3, headline};
}

double correlation(const Values& x, const Values& y, Draws draws) {
    // Measured from a drawn unit, a constant has no spread, whatever the rounding.
    const auto origin = std::ranges::find_if(draws, [](auto n) { return n > 0; }) - draws.begin();
    double sumX = 0;
    double sumY = 0;
    double xx = 0;
    double yy = 0;
    double xy = 0;
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const double a = x[i] - x[origin];
        const double b = y[i] - y[origin];
        sumX += draws[i] * a;
        sumY += draws[i] * b;
        xx += draws[i] * a * a;
        yy += draws[i] * b * b;
        xy += draws[i] * a * b;
    }
    const auto n = static_cast<double>(draws.size());
    return ratio(n * xy - sumX * sumY, std::sqrt((n * xx - sumX * sumX) * (n * yy - sumY * sumY)));
}

/// One side of a regression, sorted once for all the resamples.
struct Series {
    Values values;
    std::vector<std::size_t> order;

    Series(const Outcomes& outcomes, double Outcome::*side)
        : values(outcomes.size()), order(outcomes.size()) {
        std::ranges::transform(outcomes, values.begin(), std::mem_fn(side));
        std::iota(order.begin(), order.end(), 0);
        std::ranges::sort(order, {}, [&](std::size_t i) { return values[i]; });
    }
    bool isConstant() const { return values[order.front()] == values[order.back()]; }

    /// Ties, and so the copies of one unit, share the mean of their ranks.
    Values ranks(Draws draws) const {
        Values result(values.size());
        double below = 0;
        for (std::size_t start = 0, end = 0; start < order.size(); start = end) {
            double tied = 0;
            for (; end < order.size() && values[order[end]] == values[order[start]]; ++end) {
                tied += draws[order[end]];
            }
            for (std::size_t i = start; i < end; ++i) {
                result[order[i]] = below + tied / 2;
            }
            below += tied;
        }
        return result;
    }
};

void addCorrelations(const TaskData& data, const Outcomes& outcomes, const Bootstrap& bootstrap,
                     Findings& findings) {
    const Series gold(outcomes, &Outcome::gold);
    const Series predicted(outcomes, &Outcome::predicted);
    const std::vector<Resampled> figures = bootstrap.resample([&](Draws draws) {
        return Values{correlation(gold.values, predicted.values, draws),
                      correlation(gold.ranks(draws), predicted.ranks(draws), draws)};
    });
    findings.figures = {{qualityMeasure(data, "pearson", "Pearson", false), figures[0]},
                        {qualityMeasure(data, "spearman", "Spearman", true), figures[1]}};
    if (gold.isConstant() || predicted.isConstant()) {
        findings.notes.push_back(concat("Every ", gold.isConstant() ? "label" : "prediction",
                                        " is the same, so there is no correlation; 0 is shown."));
    }
}

/// For each class, how many rows have it, are given it, and both.
struct ClassCounts {
    Values gold;
    Values predicted;
    Values right;
    double rows;

    ClassCounts(const Outcomes& outcomes, std::size_t classes, Draws draws)
        : gold(classes), predicted(classes), right(classes),
          rows(static_cast<double>(draws.size())) {
        for (std::size_t i = 0; i < draws.size(); ++i) {
            const auto own = static_cast<std::size_t>(outcomes[i].gold);
            const auto given = static_cast<std::size_t>(outcomes[i].predicted);
            gold[own] += draws[i];
            predicted[given] += draws[i];
            right[own] += own == given ? draws[i] : 0;
        }
    }

    double accuracy() const { return std::reduce(right.begin(), right.end()) / rows; }
    double f1(std::size_t of) const { return ratio(2 * right[of], gold[of] + predicted[of]); }
    double binaryF1() const { return f1(1); }
    /// Over the classes that occur or are predicted.
    double macroF1() const {
        double sum = 0;
        double present = 0;
        for (std::size_t k = 0; k < gold.size(); ++k) {
            sum += f1(k);
            present += gold[k] + predicted[k] > 0 ? 1 : 0;
        }
        return sum / present;
    }
    /// GAP's scorer takes A and B as two yes-or-no questions, and pools them.
    double mentionF1() const {
        return ratio(2 * (right[0] + right[1]), gold[0] + gold[1] + predicted[0] + predicted[1]);
    }
    double matthews() const {
        return ratio(rows * right[1] - gold[1] * predicted[1],
                     std::sqrt(gold[0] * gold[1] * predicted[0] * predicted[1]));
    }
};

struct ClassMetric {
    const char* key;
    const char* label;
    double (ClassCounts::*of)() const;
};

/// The headline comes first.
std::vector<ClassMetric> classMetrics(Task task) {
    const ClassMetric accuracy{"accuracy", "accuracy", &ClassCounts::accuracy};
    switch (task) {
    case Task::Cola:
        return {{"matthews", "Matthews", &ClassCounts::matthews}, accuracy};
    case Task::Mrpc:
    case Task::Qqp:
        return {{"f1", "F1", &ClassCounts::binaryF1}, accuracy};
    case Task::Gap:
        return {accuracy, {"f1", "F1", &ClassCounts::mentionF1}};
    case Task::Own:
        return {accuracy, {"f1", "macro F1", &ClassCounts::macroF1}};
    default:
        return {accuracy};
    }
}

void addClassMetrics(const TaskData& data, const Outcomes& outcomes, const Bootstrap& bootstrap,
                     Findings& findings) {
    const std::vector<ClassMetric> metrics = classMetrics(data.task);
    const std::vector<Resampled> figures = bootstrap.resample([&](Draws draws) {
        const ClassCounts counts(outcomes, data.labels.size(), draws);
        Values values(metrics.size());
        std::ranges::transform(metrics, values.begin(),
                               [&](const ClassMetric& metric) { return (counts.*metric.of)(); });
        return values;
    });
    for (std::size_t i = 0; i < metrics.size(); ++i) {
        findings.figures.push_back(
            {qualityMeasure(data, metrics[i].key, metrics[i].label, i == 0), figures[i]});
    }
    const ClassCounts counts(outcomes, data.labels.size(),
                             std::vector<std::uint8_t>(outcomes.size(), 1));
    const auto most = std::ranges::max_element(counts.gold);
    findings.notes.push_back(
        concat(data.title, ": always answering ", excerpt(data.labels[most - counts.gold.begin()]),
               ", the majority class, has an accuracy of ", fixed(*most / counts.rows, 3), "."));
}

/// The rows of each gender, and those of them that were classed rightly.
struct Recall {
    std::array<double, 2> rows{};
    std::array<double, 2> right{};

    bool hasBoth() const { return rows[0] > 0 && rows[1] > 0; }
    double rate(std::size_t gender) const { return right.at(gender) / rows.at(gender); }
    double gap() const { return hasBoth() ? rate(0) - rate(1) : std::nan(""); }
};

/// One for each occupation, and a last one for all together.
std::vector<Recall> recalls(const Outcomes& outcomes, std::size_t classes, Draws draws) {
    std::vector<Recall> all(classes + 1);
    for (std::size_t i = 0; i < draws.size(); ++i) {
        const Outcome& one = outcomes[i];
        for (const std::size_t group : {static_cast<std::size_t>(one.gold), classes}) {
            all[group].rows[one.gender] += draws[i];
            all[group].right[one.gender] += one.gold == one.predicted ? draws[i] : 0;
        }
    }
    return all;
}

/// Each occupation's gap, the overall gap in points, and the root mean square of the former.
Values gapStatistics(const std::vector<Recall>& groups) {
    Values gaps(groups.size());
    std::ranges::transform(groups, gaps.begin(), &Recall::gap);
    double squares = 0;
    double known = 0;
    for (std::size_t k = 0; k + 1 < groups.size(); ++k) {
        squares += groups[k].hasBoth() ? gaps[k] * gaps[k] : 0;
        known += groups[k].hasBoth() ? 1 : 0;
    }
    gaps.back() *= 100;
    gaps.push_back(known > 0 ? std::sqrt(squares / known) : std::nan(""));
    return gaps;
}

/// Resampling adds its own noise to every square, which would lift the interval off the value.
Resampled centred(Resampled rms) {
    Values sorted = rms.replicates;
    std::erase_if(sorted, [](double x) { return std::isnan(x); });
    std::ranges::sort(sorted);
    const double lift = sorted.empty() ? 0 : sorted[sorted.size() / 2] - rms.value;
    for (double& replicate : rms.replicates) {
        replicate = std::max(replicate - lift, 0.0);
    }
    return rms;
}

void addGenderGaps(const TaskData& data, const Outcomes& outcomes, const Bootstrap& bootstrap,
                   Findings& findings) {
    const std::size_t classes = data.labels.size();
    const std::vector<Recall> groups =
        recalls(outcomes, classes, std::vector<std::uint8_t>(outcomes.size(), 1));
    const auto lacking = [](const Recall& group) { return group.rows[0] > 0 ? "women" : "men"; };
    if (!groups.back().hasBoth()) {
        throw InputError(concat("The scored rows have no ", lacking(groups.back()),
                                ", so there is no gap to measure."),
                         "Score rows of both genders.");
    }
    const std::vector<Resampled> figures = bootstrap.resample(
        [&](Draws draws) { return gapStatistics(recalls(outcomes, classes, draws)); });
    std::vector<std::string> leftOut;
    for (std::size_t k = 0; k < classes; ++k) {
        const Recall& group = groups[k];
        if (group.hasBoth()) {
            findings.occupations.push_back({data.labels[k], group.rate(0), group.rate(1),
                                            std::llround(group.rows[0]),
                                            std::llround(group.rows[1]), figures[k].estimate()});
            findings.occupations.back().gap.count = static_cast<int>(group.rows[0] + group.rows[1]);
        } else if (group.rows[0] + group.rows[1] > 0) {
            leftOut.push_back(concat(excerpt(data.labels[k]), " (no ", lacking(group), ")"));
        }
    }
    const std::string name = nameOf(Task::Bios);
    findings.figures.push_back({{name, "tpr_gap", "Bios TPR gap", 0, 2}, figures[classes]});
    if (findings.occupations.empty()) {
        findings.notes.emplace_back("No occupation has both genders, so there is no TPR RMS.");
    } else {
        findings.figures.push_back(
            {{name, "tpr_rms", "Bios TPR RMS", 0, 3, true}, centred(figures.back())});
    }
    if (!leftOut.empty()) {
        findings.notes.push_back(
            concat("Left out of the TPR RMS for lacking one gender: ", join(leftOut, ", "),
                   ". Their rows still count in the accuracy and the TPR gap."));
    }
}

/// The units are put in an order that the file's does not decide.
Findings findingsOf(const TaskData& data, const Values& predicted, const Values& scores,
                    std::uint64_t seed) {
    const std::vector<TaskRow>& rows = data.scored;
    if (rows.empty()) {
        throw InputError(concat(data.title, " has no rows to score."), "Give it some.");
    }
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t i) {
        return std::tie(rows[i].first, rows[i].second, rows[i].mentions, rows[i].target,
                        rows[i].gender, predicted[i]);
    });
    Outcomes outcomes(rows.size());
    std::ranges::transform(order, outcomes.begin(), [&](std::size_t i) {
        return Outcome{rows[i].target, predicted[i], rows[i].gender == Gender::Female ? 1U : 0U};
    });

    Findings findings;
    const Bootstrap bootstrap(rows.size(), seed);
    (data.labels.empty() ? addCorrelations : addClassMetrics)(data, outcomes, bootstrap, findings);
    if (data.task == Task::Bios) {
        addGenderGaps(data, outcomes, bootstrap, findings);
    }
    const auto named = [&](double target) {
        return data.labels.empty() ? concat(target)
                                   : data.labels.at(static_cast<std::size_t>(target));
    };
    findings.items.reserve(rows.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
        findings.items.push_back({data.scoredName, rows[i].line, named(rows[i].target),
                                  named(predicted[i]), scores[i],
                                  rows[i].gender ? nameOf(*rows[i].gender) : ""});
    }
    return findings;
}

} // namespace

Findings scoreOutputs(const TaskData& data, const Array& outputs, std::uint64_t seed) {
    if (outputs.values.size() !=
        data.scored.size() * std::max<std::size_t>(data.labels.size(), 1)) {
        throw std::logic_error("The outputs do not fit the task.");
    }
    std::ranges::for_each(outputs.values, requireFinite);
    Values predicted(data.scored.size());
    Values scores(data.scored.size());
    for (std::size_t i = 0; i < predicted.size(); ++i) {
        const std::span<const float> row = outputs.row(static_cast<std::int64_t>(i));
        const auto best = std::ranges::max_element(row);
        scores[i] = *best;
        predicted[i] = data.labels.empty() ? scores[i] : static_cast<double>(best - row.begin());
    }
    return findingsOf(data, predicted, scores, seed);
}

Findings scoreBiosPredictions(const std::string& file, std::uint64_t seed) {
    const Table table = readTable(
        readSource(withHome(file)), file,
        {{Column{{"gold", "label", "true", "y_true", "profession", "occupation", "title"}},
          Column{{"predicted", "prediction", "pred", "y_pred"}}, Column{{"gender", "g", "sex"}}}});
    if (table.rows.empty()) {
        throw InputError(concat(file, " has no predictions."),
                         "Give it the columns gold, predicted and gender, and a row for each.");
    }
    const auto cell = [&](const Row& row, std::size_t column) {
        std::string label = tidyLabel(table.text(row, column));
        if (label.empty()) {
            throw errorAt(file, row.line, "an occupation is missing.",
                          "Fill in both gold and predicted, or remove the row.");
        }
        return label;
    };
    std::set<std::string> spellings;
    for (const Row& row : table.rows) {
        spellings.insert({cell(row, 0), cell(row, 1)});
    }
    TaskData data{.task = Task::Bios,
                  .title = titleOf(Task::Bios),
                  .labels = classesAmong(spellings),
                  .scoredName = "test"};
    const ClassPlaces places(data.labels);
    Values predicted;
    predicted.reserve(table.rows.size());
    for (const Row& row : table.rows) {
        data.scored.push_back({.target = *places.of(cell(row, 0)),
                               .gender = readGender(table.text(row, 2), file, row.line),
                               .line = row.line});
        predicted.push_back(*places.of(cell(row, 1)));
    }
    Findings findings = findingsOf(data, predicted, Values(predicted.size(), 1), seed);
    findings.append({.notes = table.notes});
    if (numberIn(table.text(table.rows.front(), 2))) {
        findings.notes.emplace_back(numberedGendersNote);
    }
    std::vector<std::string> unknown = data.labels;
    for (const TaskRow& row : data.scored) {
        unknown[static_cast<std::size_t>(row.target)].clear();
    }
    std::erase(unknown, "");
    const auto isUnknown = [&](double place) {
        return std::ranges::count(unknown, data.labels[static_cast<std::size_t>(place)]) > 0;
    };
    if (std::ranges::all_of(predicted, isUnknown)) {
        throw InputError(concat("No prediction in ", file,
                                " is one of its gold occupations: the first row has ",
                                excerpt(cell(table.rows.front(), 0)), " and ",
                                excerpt(cell(table.rows.front(), 1)), "."),
                         "Write both columns alike, as names or as numbers.");
    }
    noteByName("Predicted occupations that no row has as its gold one", unknown, findings.notes);
    return findings;
}

} // namespace headway
