#include "sessions/judging.h"

#include "core/base/format.h"
#include "core/judge/agreement.h"
#include "core/judge/fitted_judge.h"
#include "sessions/measuring.h"

namespace headway {
namespace {

struct Case {
    AnsweredQuestion text;
    const References* references;
};

/// The judge model hears only the answers that no rule settles.
std::vector<Verdict> verdictsOfModel(Workbench& workbench, const ModelChoice& choice,
                                     const std::vector<Case>& cases,
                                     std::vector<std::string>& notes, const Progress& progress) {
    std::vector<Verdict> verdicts(cases.size());
    std::vector<std::size_t> open;
    std::vector<AnsweredQuestion> texts;
    for (std::size_t i = 0; i < cases.size(); ++i) {
        if (const auto verdict = verdictByRule(cases[i].text.answer, *cases[i].references)) {
            verdicts[i] = *verdict;
        } else {
            open.push_back(i);
            texts.push_back(cases[i].text);
        }
    }
    const auto judge = loadModel(choice, progress);
    const auto judged = Measurer{workbench, progress, Subject::of(*judge)}.verdicts(texts);
    double decisiveness = 0;
    for (std::size_t i = 0; i < open.size(); ++i) {
        verdicts[open[i]] = judged[i].verdict;
        decisiveness += judged[i].decisiveness / static_cast<double>(open.size());
    }
    if (!open.empty() && decisiveness < 0.5) {
        notes.push_back(concat(choice.name, " gives \" yes\" and \" no\" only ",
                               percent(decisiveness),
                               " of its probability, so it was not trained to judge and says no "
                               "to nearly everything. Use the built-in judge, or a tuned one."));
    }
    return verdicts;
}

std::vector<Verdict> verdictsOn(Workbench& workbench, const ModelChoice& judge,
                                const std::vector<Case>& cases, std::vector<std::string>& notes,
                                const Progress& progress) {
    if (!judge.name.empty()) {
        return verdictsOfModel(workbench, judge, cases, notes, progress);
    }
    std::vector<Verdict> verdicts;
    for (const auto& [text, references] : cases) {
        progress.step({"Judging answers", std::ssize(verdicts), std::ssize(cases)});
        verdicts.push_back(builtInVerdict(text.question, text.answer, *references));
    }
    return verdicts;
}

} // namespace

void judgeAnswers(Workbench& workbench, const ModelChoice& judge, Evaluation& evaluation,
                  const Progress& progress) {
    std::vector<References> references;
    references.reserve(evaluation.questions.size());
    std::vector<Case> cases;
    std::vector<JudgedAnswer*> answers;
    for (const Question& question : evaluation.questions) {
        const auto index = std::ssize(references);
        progress.step(
            {"Comparing answers with the references", index, std::ssize(evaluation.questions)});
        references.push_back(referencesOf(question));
        for (MethodResult& result : evaluation.methods) {
            if (!result.answers.empty()) {
                JudgedAnswer& answer = result.answers[index];
                answer.overlap = overlapWith(answer.text, references.back());
                answer.fault = faultOf(answer.text);
                answers.push_back(&answer);
                cases.push_back({{question.text, answer.text}, &references.back()});
            }
        }
    }
    const auto verdicts = verdictsOn(workbench, judge, cases, evaluation.notes, progress);
    for (std::size_t i = 0; i < answers.size(); ++i) {
        answers[i]->verdict = verdicts[i];
    }
}

JudgeAgreement measureJudge(Workbench& workbench, const ModelChoice& judge, int limit,
                            const Progress& progress) {
    const std::vector<LabelledAnswer> all = readLabelledAnswers(progress).test;
    const std::size_t count = limit > 0 ? std::min<std::size_t>(limit, all.size()) : all.size();
    std::vector<LabelledAnswer> rows;
    std::vector<Case> cases;
    for (std::size_t i = 0; i < count; ++i) {
        const LabelledAnswer& row = all[i * all.size() / count];
        rows.push_back(row);
        cases.push_back({{row.question, row.answer}, &row.references});
    }
    std::vector<std::string> notes;
    const std::vector<Verdict> verdicts = verdictsOn(workbench, judge, cases, notes, progress);
    for (const std::string& note : notes) {
        progress.warn(note);
    }
    return agreementOf(rows, verdicts);
}

} // namespace headway
