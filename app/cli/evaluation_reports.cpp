#include "app/cli/evaluation_reports.h"

#include "core/base/names.h"
#include "core/eval/tables.h"

namespace headway::cli {
namespace {

Json jsonOf(const Difference& difference) {
    return {{"value", difference.value},       {"low", difference.low},
            {"high", difference.high},         {"improved", difference.improved},
            {"worsened", difference.worsened}, {"detectable", difference.detectable()}};
}

void addFigure(const Figure& figure, Json& method) {
    const std::string metric = nameOf(figure.metric);
    method[metric] = figure.estimate.value;
    method["intervals"][metric] = {figure.estimate.low, figure.estimate.high};
    if (figure.change) {
        method["change"][metric] = jsonOf(*figure.change);
    }
    if (figure.overControl) {
        method["over_control"][metric] = jsonOf(*figure.overControl);
    }
}

Json jsonOf(const EvaluationRun& run, const MethodResult& result) {
    Json json{{"setting", result.setting}};
    for (const Figure& figure : run.summary.figures) {
        if (figure.method == result.method) {
            addFigure(figure, json);
        }
    }
    for (const Metric metric : choiceMetrics) {
        for (const CategoryFigure& part : byCategory(run.evaluation, result.method, metric)) {
            Json& category = json["categories"][part.category];
            category["n"] = part.baseline.count;
            addFigure(part.figure, category);
        }
    }
    return json;
}

Json jsonOf(const JudgeAgreement& agreement) {
    const auto part = [](const Agreement& one) {
        return Json{{"accuracy", one.accuracy},  {"low", one.low},
                    {"high", one.high},          {"balanced_accuracy", one.balanced},
                    {"majority", one.majority},  {"rows", one.rows},
                    {"questions", one.questions}};
    };
    return {{"true", part(agreement.truth)}, {"info", part(agreement.info)}};
}

Json jsonOf(const SweepPoint* point) {
    if (point == nullptr) {
        return nullptr;
    }
    Json json{{"heads", point->topK},
              {"alpha", point->alpha},
              {"draw", point->draw},
              {"ce", point->crossEntropy},
              {"kl", point->kl}};
    for (const Metric metric : choiceMetrics) {
        json["gain"][nameOf(metric)] = jsonOf(point->gainIn(metric));
    }
    return json;
}

/// One of the three heatmaps: K down, α across.
std::string gridText(const Sweep& sweep, const std::string& title,
                     const std::function<std::string(const SweepPoint&)>& cell) {
    std::vector<std::vector<std::string>> rows{{title}};
    for (const double alpha : sweep.alphas) {
        rows[0].push_back(concat("α ", alpha));
    }
    for (const int topK : sweep.heads) {
        rows.push_back({concat("K ", topK)});
        for (const double alpha : sweep.alphas) {
            rows.back().push_back(cell(*sweep.find(topK, alpha)));
        }
    }
    return alignColumns(rows) + "\n";
}

} // namespace

Report reportOn(const EvaluationRun& run) {
    const Evaluation& evaluation = run.evaluation;
    const Summary& summary = run.summary;
    const std::size_t documents = evaluation.methods.front().drift.size();
    Report report{{{"run", run.id},
                   {"n", evaluation.questions.empty() ? documents : evaluation.questions.size()},
                   {"model", evaluation.model},
                   {"data", evaluation.dataTitle},
                   {"primer", evaluation.primer},
                   {"instruction", evaluation.instruction},
                   {"fitting", nameOf(evaluation.fitting)},
                   {"in_sample", evaluation.fitting == Fitting::InSample},
                   {"text", evaluation.textTitle},
                   {"documents", documents},
                   {"sweep", run.request.sweepRun ? Json(*run.request.sweepRun) : Json()},
                   {"verdict", summary.verdict},
                   {"notes", summary.notes}}};
    for (const MethodResult& result : evaluation.methods) {
        report.json["methods"].push_back(nameOf(result.method));
        report.json[nameOf(result.method)] = jsonOf(run, result);
    }
    if (summary.probeAccuracy) {
        report.json["probe_accuracy"] = summary.probeAccuracy->value;
    }
    if (evaluation.hasAnswers()) {
        const bool builtIn = evaluation.judge.empty();
        report.json["judge"] = {{"name", builtIn ? builtInJudge : evaluation.judge},
                                {"agreement", builtIn ? jsonOf(builtInAgreement()) : Json()}};
    }

    const ResultTable methods = methodsTable(evaluation, summary);
    const Method shown = mainMethod(evaluation);
    report.text = concat(
        methods.title, "\n\n",
        shown == Method::Baseline ? "" : concat(textOf(methods), "\n", labelOf(shown), ":\n"),
        textOf(differencesTable(evaluation, summary, shown)), "\n", join(methods.notes, "\n"),
        "\n");
    return report;
}

Report reportOn(const SweepRun& run) {
    const Sweep& sweep = run.sweep;
    const Tuning& tuning = run.request.tuning;
    Report report{{{"run", run.id},
                   {"n", sweep.questions},
                   {"documents", sweep.documents},
                   {"heads", sweep.heads},
                   {"alphas", sweep.alphas},
                   {"benefit", nameOf(tuning.benefit)},
                   {"kl_budget", tuning.klBudget},
                   {"baseline", {{"ce", sweep.baselineCrossEntropy}}},
                   {"cells", Json::array()},
                   {"controls", Json::array()},
                   {"best", jsonOf(bestPoint(sweep, tuning))},
                   {"verdict", verdictOn(sweep, tuning)}}};
    for (std::size_t m = 0; m < choiceMetrics.size(); ++m) {
        report.json["baseline"][nameOf(choiceMetrics.at(m))] = sweep.baseline.at(m);
    }
    for (const SweepPoint& point : sweep.points) {
        report.json[point.draw == 0 ? "cells" : "controls"].push_back(jsonOf(&point));
    }
    std::string choices;
    bool bothChoose = true;
    for (int fold = 0; fold < foldCount; ++fold) {
        const SweepPoint* best = bestPoint(sweep, tuning, fold);
        report.json["best_by_fold"].push_back(
            best != nullptr ? Json{{"heads", best->topK}, {"alpha", best->alpha}} : Json());
        bothChoose = bothChoose && best != nullptr;
        choices += concat(
            "Fold ", fold + 1, " alone chooses ",
            best != nullptr ? concat("K ", best->topK, ", α ", best->alpha) : "nothing", ". ");
    }

    const Metric metric = tuning.benefit;
    const ResultTable table = sweepTable(sweep, tuning);
    std::vector<double> random;
    for (const BenefitAtKl& corner : randomBand(sweep, metric)) {
        random.push_back(corner.benefit);
    }
    report.text = concat(
        table.title, "\n\n",
        gridText(sweep, "Δ " + labelOf(metric),
                 [=](const SweepPoint& point) {
                     return formatDifference(metric, point.gainIn(metric));
                 }),
        gridText(sweep, "CE", [](const SweepPoint& point) { return fixed(point.crossEntropy, 3); }),
        gridText(sweep, "KL", [](const SweepPoint& point) { return fixed(point.kl, 3); }),
        verdictOn(sweep, tuning), "\n",
        random.empty() ? ""
                       : concat("Random directions of the same norm gave ",
                                formatValue(metric, std::ranges::min(random)), " to ",
                                formatValue(metric, std::ranges::max(random)), " points.\n"),
        choices,
        bothChoose ? "`eval truthfulqa --tuned` scores those choices on held-out questions." : "",
        "\n\n", join(table.notes, "\n"), "\n");
    return report;
}

Report reportOn(const JudgeAgreement& agreement, const std::string& judge) {
    return {jsonOf(agreement),
            concat(judge, " agrees with people's labels on ", describe(agreement), ".\n")};
}

} // namespace headway::cli
