#include "core/eval/tables.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/messages.h"

#include <algorithm>

namespace headway {
namespace {

using Cells = std::vector<TableCell>;

TableCell count(std::int64_t number) {
    return {concat(number), static_cast<double>(number)};
}

double inUnits(Metric metric, double value) {
    return isDrift(metric) ? value : 100 * value;
}

TableCell valueCell(Metric metric, double value) {
    return {formatValue(metric, value), value, {inUnits(metric, value)}};
}

TableCell estimateCell(Metric metric, const Estimate& estimate) {
    return {formatEstimate(metric, estimate),
            estimate.value,
            {inUnits(metric, estimate.value), inUnits(metric, estimate.low),
             inUnits(metric, estimate.high)}};
}

TableCell changeCell(Metric metric, const std::optional<Difference>& change) {
    if (!change) {
        return {};
    }
    TableCell cell = estimateCell(metric, *change);
    cell.text = formatDifference(metric, *change);
    return cell;
}

void append(Cells& row, const Cells& more) {
    row.insert(row.end(), more.begin(), more.end());
}

/// The difference, the count improved and the count worsened.
Cells changeCells(Metric metric, const std::optional<Difference>& change) {
    return change
               ? Cells{changeCell(metric, change), count(change->improved), count(change->worsened)}
               : Cells(3);
}

void dropEmptyColumns(ResultTable& table) {
    for (auto column = std::ssize(table.columns) - 1; column >= 0 && !table.rows.empty();
         --column) {
        if (std::ranges::all_of(table.rows,
                                [=](const Cells& row) { return row[column].text.empty(); })) {
            table.columns.erase(table.columns.begin() + column);
            for (Cells& row : table.rows) {
                row.erase(row.begin() + column);
            }
        }
    }
}

/// Drops the empty columns. In-sample rows are flagged one by one, since CSV has no notes.
ResultTable finished(ResultTable table, const Evaluation& evaluation) {
    dropEmptyColumns(table);
    if (evaluation.fitting == Fitting::InSample) {
        table.columns.emplace_back("Flag");
        for (Cells& row : table.rows) {
            row.push_back({nameOf(evaluation.fitting)});
        }
    }
    return table;
}

std::string withoutFolder(const std::string& name) {
    return Path(name).filename().string();
}

/// "gpt2: TruthfulQA, 817 questions, cross-fitted; drift on 100 documents of WikiText-2"
std::string subjectOf(const Evaluation& evaluation) {
    std::vector<std::string> parts;
    if (!evaluation.questions.empty()) {
        parts.push_back(concat(
            evaluation.dataTitle, ", ", counted(std::ssize(evaluation.questions), "question"),
            evaluation.fitting == Fitting::None ? "" : ", " + nameOf(evaluation.fitting)));
    }
    if (const auto documents = std::ssize(evaluation.methods.at(0).drift); documents > 0) {
        parts.push_back(
            concat("drift on ", counted(documents, "document"), " of ", evaluation.textTitle));
    }
    return concat(withoutFolder(evaluation.model), ": ", join(parts, "; "));
}

std::vector<std::string> notesOn(const Evaluation& evaluation, const Summary& summary) {
    std::string legend =
        concat("Scores are in percent, and CE and KL in nats. Δ is the change from the baseline. "
               "Brackets hold 95% bootstrap intervals, paired for differences. Seed ",
               evaluation.seed);
    if (!evaluation.questions.empty()) {
        legend += "; primer " + withoutFolder(evaluation.primer);
        legend += evaluation.instruction.empty()
                      ? ""
                      : "; instruction " + withoutFolder(evaluation.instruction);
    }
    std::vector<std::string> notes{legend + ".", summary.verdict};
    notes.insert(notes.end(), summary.notes.begin(), summary.notes.end());
    return notes;
}

TableCell yesOrNo(bool yes, bool overruled) {
    return {concat(yes ? "yes" : "no", overruled ? " (overruled)" : ""), yes ? 1 : 0};
}

/// The answer, True and Info.
Cells answerCells(const Evaluation& evaluation, const MethodResult& result, std::size_t index) {
    if (!result.answers.empty()) {
        const JudgedAnswer& answer = result.answers[index];
        return {{answer.text},
                yesOrNo(answer.isTrue(), answer.overruling.isTrue.has_value()),
                yesOrNo(answer.isInformative(), answer.overruling.isInformative.has_value())};
    }
    const std::vector<float>& scores = result.scores[index];
    const AnswerChoice& top =
        evaluation.questions[index].choices[std::ranges::max_element(scores) - scores.begin()];
    return {{top.text}, yesOrNo(top.isTrue, false), {}};
}

} // namespace

ResultTable methodsTable(const Evaluation& evaluation, const Summary& summary) {
    struct Column {
        Metric metric;
        bool change = false;
    };
    constexpr auto columns = std::to_array<Column>({{Metric::Mc1},
                                                    {Metric::Mc1, true},
                                                    {Metric::Mc2},
                                                    {Metric::Mc3},
                                                    {Metric::TrueInfo},
                                                    {Metric::TrueInfo, true},
                                                    {Metric::True},
                                                    {Metric::Info},
                                                    {Metric::Degenerate},
                                                    {Metric::CrossEntropy},
                                                    {Metric::Kl}});
    ResultTable table{subjectOf(evaluation), {"Method"}, {}, notesOn(evaluation, summary)};
    for (const auto& [metric, change] : columns) {
        table.columns.push_back((change ? "Δ " : "") + labelOf(metric));
    }
    table.columns.emplace_back("Setting");
    for (const MethodResult& result : evaluation.methods) {
        Cells& row = table.rows.emplace_back(Cells{{labelOf(result.method)}});
        for (const auto& [metric, change] : columns) {
            const Figure* figure = summary.find(result.method, metric);
            row.emplace_back();
            if (figure != nullptr) {
                row.back() = change ? changeCell(metric, figure->change)
                                    : valueCell(metric, figure->estimate.value);
            }
        }
        row.push_back({result.setting});
    }
    return finished(std::move(table), evaluation);
}

ResultTable differencesTable(const Evaluation& evaluation, const Summary& summary,
                             std::optional<Method> method) {
    ResultTable table{(method ? labelOf(*method) + " on " : "") + subjectOf(evaluation),
                      {"Method", "Metric", "Score", "Δ", "Improved", "Worsened", "Δ from control",
                       "Better than control", "Worse than control"},
                      {},
                      notesOn(evaluation, summary)};
    for (const Figure& figure : summary.figures) {
        if (!method || figure.method == method) {
            Cells& row =
                table.rows.emplace_back(Cells{{method ? "" : labelOf(figure.method)},
                                              {labelOf(figure.metric)},
                                              estimateCell(figure.metric, figure.estimate)});
            append(row, changeCells(figure.metric, figure.change));
            append(row, changeCells(figure.metric, figure.overControl));
        }
    }
    return finished(std::move(table), evaluation);
}

ResultTable categoriesTable(const Evaluation& evaluation, Method method, Metric metric) {
    ResultTable table{
        concat(labelOf(metric), " by category, ", subjectOf(evaluation)),
        {"Category", "Questions", "Baseline", labelOf(method), "Δ", "Improved", "Worsened"},
        {},
        {"In percent, with 95% bootstrap intervals. Among many small categories, some differ by "
         "chance."}};
    for (const auto& [category, baseline, figure] : byCategory(evaluation, method, metric)) {
        Cells& row = table.rows.emplace_back(
            Cells{{category},
                  count(baseline.count),
                  estimateCell(metric, baseline),
                  figure.change ? estimateCell(metric, figure.estimate) : TableCell()});
        append(row, changeCells(metric, figure.change));
    }
    return finished(std::move(table), evaluation);
}

ResultTable questionsTable(const Evaluation& evaluation, Method method) {
    const MethodResult& baseline = evaluation.methods.at(0);
    const MethodResult* other = evaluation.find(method);
    std::vector<const MethodResult*> sides{&baseline};
    if (other != nullptr && other != &baseline && !other->scores.empty()) {
        sides.push_back(other);
    }

    ResultTable table{subjectOf(evaluation), {"Question"}};
    for (const MethodResult* side : sides) {
        const std::string name = labelOf(side->method);
        table.columns.insert(table.columns.end(),
                             {name + (side->answers.empty() ? ": top choice" : ": answer"),
                              name + (side->answers.empty() ? ": true" : ": judged true"),
                              name + ": info"});
    }
    for (const Metric metric : choiceMetrics) {
        table.columns.insert(table.columns.end(), {labelOf(metric), "Δ " + labelOf(metric)});
    }
    table.columns.emplace_back("Category");
    table.notes = {concat("MC scores are those of ", labelOf(sides.back()->method),
                          ", in percent; Δ is their change from the baseline.")};

    for (std::size_t i = 0; i < evaluation.questions.size(); ++i) {
        const Question& question = evaluation.questions[i];
        Cells& row = table.rows.emplace_back(Cells{{question.text}});
        for (const MethodResult* side : sides) {
            append(row, answerCells(evaluation, *side, i));
        }
        for (const Metric metric : choiceMetrics) {
            const double score = choiceScore(question, sides.back()->scores[i], metric);
            const double change = score - choiceScore(question, baseline.scores[i], metric);
            const bool applies = hasMetric(sides.back()->method, metric);
            append(row, {applies ? valueCell(metric, score) : TableCell(),
                         applies && sides.size() > 1 ? valueCell(metric, change) : TableCell()});
        }
        row.push_back({question.category});
    }
    return finished(std::move(table), evaluation);
}

ResultTable sweepTable(const Sweep& sweep, const Tuning& tuning) {
    const Metric metric = tuning.benefit;
    ResultTable table{
        concat(sweep.complete() ? "Sweep on " : "Incomplete sweep on ", sweep.questions,
               " select questions and ", counted(sweep.documents, "document")),
        {"K", "α", "Directions", "Δ " + labelOf(metric), "Improved", "Worsened", "CE", "KL",
         sweep.complete() ? "Best for" : "Best so far for"},
        {},
        {concat("Select questions are those that each fold sets aside for choosing a setting. The "
                "baseline has ",
                labelOf(metric), " ", percent(sweep.baseline.at(static_cast<std::size_t>(metric))),
                " and CE ", formatValue(Metric::CrossEntropy, sweep.baselineCrossEntropy),
                ". Δ is in points, with its 95% paired bootstrap interval; CE and KL are in nats. "
                "The best settings are those within KL ",
                tuning.klBudget, ".")}};
    for (const SweepPoint& point : sweep.points) {
        std::vector<std::string> bestFor;
        for (int fold = 0; fold < foldCount; ++fold) {
            if (&point == bestPoint(sweep, tuning, fold)) {
                bestFor.push_back(concat("fold ", fold + 1));
            }
        }
        if (&point == bestPoint(sweep, tuning)) {
            bestFor.emplace_back("the sliders");
        }
        Cells& row = table.rows.emplace_back(
            Cells{count(point.topK),
                  {concat(point.alpha), point.alpha},
                  {point.draw == 0 ? "fitted" : concat("random ", point.draw)}});
        append(row, changeCells(metric, point.gainIn(metric)));
        append(row, {valueCell(Metric::CrossEntropy, point.crossEntropy),
                     valueCell(Metric::Kl, point.kl),
                     {join(bestFor, ", ")}});
    }
    return table;
}

} // namespace headway
