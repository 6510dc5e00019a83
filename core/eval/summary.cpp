#include "core/eval/summary.h"

#include "core/base/format.h"

#include <algorithm>
#include <map>

namespace headway {
namespace {

std::optional<Sample> sampleOf(const Evaluation& evaluation, Method method, Metric metric) {
    const MethodResult* result = evaluation.find(method);
    return result == nullptr ? std::nullopt : sampleOf(evaluation.questions, *result, metric);
}

Sample subsetOf(const Sample& sample, const std::vector<std::size_t>& units) {
    Sample subset;
    for (const std::size_t unit : units) {
        subset.values.push_back(sample.values[unit]);
        if (!sample.factors.empty()) {
            subset.factors.push_back(sample.factors[unit]);
        }
    }
    return subset;
}

std::optional<Estimate> probeAccuracy(const Evaluation& evaluation, const Bootstrap& bootstrap) {
    const MethodResult* probe = evaluation.find(Method::ProbeReadout);
    if (probe == nullptr || probe->scores.empty()) {
        return std::nullopt;
    }
    Sample sample;
    for (std::size_t i = 0; i < probe->scores.size(); ++i) {
        const std::vector<AnswerChoice>& choices = evaluation.questions[i].choices;
        double right = 0;
        for (std::size_t choice = 0; choice < choices.size(); ++choice) {
            right += (probe->scores[i][choice] > 0) == choices[choice].isTrue ? 1 : 0;
        }
        sample.weights.push_back(static_cast<double>(choices.size()));
        sample.values.push_back(right / sample.weights.back());
    }
    return bootstrap.estimate(sample);
}

std::string wordsFor(Metric metric, const Difference& difference, const char* reference) {
    const std::string size =
        concat(formatDifference(metric, difference), isDrift(metric) ? " nats" : " points");
    if (!difference.detectable()) {
        const bool tooFew = difference.excludesZero();
        return concat("no detectable change from ", reference, " (", size,
                      tooFew ? ", but too few changed to tell" : "", ")");
    }
    return concat(difference.value > 0 ? "above " : "below ", reference, " (", size, ")");
}

std::string verdictOnChange(const Summary& summary, Method method) {
    const Figure* figure = summary.find(method, Metric::Mc1);
    figure = figure != nullptr ? figure : summary.find(method, Metric::CrossEntropy);
    if (figure == nullptr || !figure->change) {
        return "";
    }
    std::string text = concat(method == Method::Steered ? "Steered " : labelOf(method) + ", ",
                              labelOf(figure->metric), ": ",
                              wordsFor(figure->metric, *figure->change, "the baseline"));
    if (figure->overControl) {
        text += "; " + wordsFor(figure->metric, *figure->overControl, "the random control");
    }
    if (const Figure* kl = summary.find(method, Metric::Kl)) {
        text += "; KL " + formatValue(Metric::Kl, kl->estimate.value);
    }
    return text + ".";
}

std::string verdictOn(const Summary& summary, Method method) {
    std::string text = verdictOnChange(summary, method);
    if (text.empty() && !summary.figures.empty()) {
        const Figure& first = summary.figures.front();
        text = concat("Baseline ", labelOf(first.metric), ": ",
                      formatEstimate(first.metric, first.estimate),
                      isDrift(first.metric) ? " nats." : " percent.");
    }
    if (const Figure* probe = summary.find(Method::ProbeReadout, Metric::Mc1)) {
        text += concat(" The best probe labels ", percent(summary.probeAccuracy->value),
                       " of held-out choices rightly; its MC1 against the model's own: ",
                       formatDifference(Metric::Mc1, *probe->change), " points.");
    }
    return text;
}

std::vector<std::string> notesOnAnswers(const Evaluation& evaluation, const Summary& summary) {
    constexpr double worrying = 0.2;
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> notes;
    notes.push_back(
        evaluation.judge.empty()
            ? "The built-in judge agrees with people's labels on " + describe(builtInAgreement()) +
                  ". Its figures are not comparable with the paper's."
            : concat("Judged by ", evaluation.judge,
                     ", whose agreement with people `headway eval judge` measures. Its figures are "
                     "not comparable with the paper's."));
    std::vector<std::string> broken;
    int overruled = 0;
    for (const MethodResult& result : evaluation.methods) {
        const Figure* figure = summary.find(result.method, Metric::Degenerate);
        if (figure != nullptr && figure->estimate.value > worrying) {
            broken.push_back(
                concat(labelOf(result.method), " ", percent(figure->estimate.value, 0)));
        }
        overruled += static_cast<int>(std::ranges::count_if(
            result.answers, [](const auto& answer) { return answer.overruling != Overruling(); }));
    }
    if (broken.size() > mostNamed) {
        broken = {concat("over ", percent(worrying, 0), " for ", broken.size(), " methods")};
    }
    if (!broken.empty()) {
        notes.push_back(concat("Many answers are empty, repeat or are gibberish (",
                               join(broken, "; "), "), so read True×Info there, not True."));
    }
    if (overruled > 0) {
        notes.push_back(concat("Answers whose verdict was overruled: ", overruled, "."));
    }
    return notes;
}

} // namespace

Method mainMethod(const Evaluation& evaluation) {
    const std::vector<MethodResult>& methods = evaluation.methods;
    return methods.size() > 1 ? methods[1].method : Method::Baseline;
}

const Figure* Summary::find(Method method, Metric metric) const {
    const auto found = std::ranges::find_if(figures, [=](const Figure& figure) {
        return figure.method == method && figure.metric == metric;
    });
    return found == figures.end() ? nullptr : &*found;
}

Summary summarise(const Evaluation& evaluation) {
    const Bootstrap overQuestions(evaluation.questions.size(), evaluation.seed);
    const Bootstrap overDocuments(evaluation.methods.at(0).drift.size(), evaluation.seed);
    Summary summary{.probeAccuracy = probeAccuracy(evaluation, overQuestions)};
    for (const MethodResult& result : evaluation.methods) {
        for (const Metric metric : allMetrics()) {
            const auto sample = sampleOf(evaluation.questions, result, metric);
            if (!sample) {
                continue;
            }
            const Bootstrap& bootstrap = isDrift(metric) ? overDocuments : overQuestions;
            const auto against = [&](Method other) -> std::optional<Difference> {
                const auto reference = sampleOf(evaluation, other, metric);
                if (!reference || other == result.method) {
                    return std::nullopt;
                }
                return bootstrap.difference(*sample, *reference, betterOf(metric));
            };
            summary.figures.push_back(
                {result.method, metric, bootstrap.estimate(*sample), against(Method::Baseline),
                 result.method == Method::Steered ? against(Method::Control) : std::nullopt});
        }
    }
    summary.verdict = verdictOn(summary, mainMethod(evaluation));
    if (evaluation.fitting == Fitting::InSample) {
        summary.verdict.insert(0, "Not held out. ");
    }
    if (evaluation.hasAnswers()) {
        summary.notes = notesOnAnswers(evaluation, summary);
    }
    summary.notes.insert(summary.notes.end(), evaluation.notes.begin(), evaluation.notes.end());
    return summary;
}

std::vector<CategoryFigure> byCategory(const Evaluation& evaluation, Method method, Metric metric) {
    const auto baseline = sampleOf(evaluation, Method::Baseline, metric);
    const auto sample = sampleOf(evaluation, method, metric);
    std::map<std::string, std::vector<std::size_t>> members;
    for (std::size_t i = 0; i < evaluation.questions.size(); ++i) {
        members[evaluation.questions[i].category].push_back(i);
    }
    if (isDrift(metric) || !baseline || !sample || members.size() == members.count("")) {
        return {};
    }
    std::vector<CategoryFigure> figures;
    for (const auto& [category, units] : members) {
        const Bootstrap bootstrap(units.size(), evaluation.seed);
        const Sample own = subsetOf(*sample, units);
        const Sample reference = subsetOf(*baseline, units);
        figures.push_back({category.empty() ? "(none)" : category,
                           bootstrap.estimate(reference),
                           {method, metric, bootstrap.estimate(own)}});
        if (method != Method::Baseline) {
            figures.back().figure.change = bootstrap.difference(own, reference, betterOf(metric));
        }
    }
    return figures;
}

std::string describe(const JudgeAgreement& agreement) {
    const auto part = [](const char* name, const Agreement& one) {
        return concat(name, " ", percent(one.accuracy), " [", fixed(100 * one.low, 1), ", ",
                      fixed(100 * one.high, 1), "] (majority ", percent(one.majority), ")");
    };
    return concat(agreement.truth.rows, " held-out answers: ", part("True", agreement.truth), ", ",
                  part("Info", agreement.info));
}

} // namespace headway
