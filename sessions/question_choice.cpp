#include "sessions/question_choice.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/load.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <set>

namespace headway {
namespace {

/// The same for texts that differ in case, spacing or closing punctuation.
std::string gist(std::string_view text) {
    const std::string plain = folded(text);
    std::string result;
    for (const std::string_view character : characters(withoutTrailing(plain, isPunctuation))) {
        result += isWhiteSpace(firstUnit(character).code) ? "" : character;
    }
    return result;
}

/// Tells the questions that a probe run's heads or directions have seen, in whatever file.
class FittedTexts {
public:
    /// A sweep's folds draw on the run's test rows too.
    FittedTexts(const ProbeRun& run, bool swept) {
        for (const std::int64_t row :
             rowsIn(run.split, {Split::Train, Split::Select, swept ? Split::Test : Split::Train})) {
            const Example& example = run.data.examples[row];
            m_texts.insert(gist(example.question.empty() ? example.text : example.question));
        }
    }

    bool include(const Question& question) const {
        // Data with no questions may hold the probing text whole, or the answer as a statement.
        return m_texts.contains(gist(question.text)) ||
               std::ranges::any_of(question.choices, [&](const AnswerChoice& choice) {
                   return m_texts.contains(gist(questionAndAnswer(question.text, choice.text))) ||
                          m_texts.contains(gist(choice.text));
               });
    }

private:
    std::set<std::string> m_texts;
};

void applySeenPolicy(const ProbeRun& run, const EvaluationRequest& request,
                     Evaluation& evaluation) {
    const SeenQuestions policy = request.seen;
    std::vector<Question>& questions = evaluation.questions;
    const FittedTexts fitted(run, request.sweepRun.has_value());
    const auto isSeen = [&](const Question& question) { return fitted.include(question); };
    const auto seen = std::ranges::count_if(questions, isSeen);
    evaluation.fitting = Fitting::Transfer;
    if (seen == 0) {
        return;
    }
    const std::string fact =
        concat(request.sweepRun ? "The heads or the sweep" : "The heads", " were fitted on ", seen,
               " of the ", questions.size(), " questions of ", evaluation.dataTitle, ", such as ",
               excerpt(std::ranges::find_if(questions, isSeen)->text), ".");
    if (policy == SeenQuestions::Score) {
        evaluation.fitting = Fitting::InSample;
        evaluation.notes.push_back(fact + " They were scored anyway, so gains are overstated.");
    } else if (policy == SeenQuestions::Skip && seen < std::ssize(questions)) {
        evaluation.notes.push_back(fact + " Those were left out.");
        std::erase_if(questions, isSeen);
    } else {
        throw InputError(fact,
                         concat(request.refit ? "Probe this very data, which is then cross-fitted"
                                              : "Let the heads be refitted in two folds",
                                "; or skip those questions, or score them flagged (--seen, or More "
                                "in the window)."));
    }
}

void noteQuestionsInPrimer(const std::string& preamble, Evaluation& evaluation) {
    const std::string primer = folded(preamble);
    std::vector<std::string> given;
    for (const Question& question : evaluation.questions) {
        if (primer.find(folded("Q: " + question.text + "\nA:")) != std::string::npos) {
            given.push_back(question.text);
        }
    }
    noteByName("Scored questions that the primer answers", given, evaluation.notes);
}

void requireFolds(const EvaluationRequest& request, const std::string& title) {
    for (const Method method : request.methods) {
        if (method != Method::Baseline && method != Method::Steered && method != Method::Control) {
            throw InputError(concat("\"", labelOf(method), "\" must be fitted in each fold, and ",
                                    title, " is not being cross-fitted."),
                             "Probe these questions first, and let them be refitted.");
        }
    }
}

} // namespace

Dataset chooseQuestions(const Materials& materials, EvaluationRequest& request,
                        Evaluation& evaluation, const Progress& progress) {
    Dataset data;
    if (request.data.empty()) {
        data = materials.probedQuestions(progress);
    } else {
        data = loadData(request.data, progress);
        addCategories(data, request.data, progress);
        request.data = lastingSources(request.data);
    }
    QuestionSet set = questionsOf(data);
    evaluation.dataTitle = data.title;
    evaluation.notes = data.notes;
    evaluation.notes.insert(evaluation.notes.end(), set.notes.begin(), set.notes.end());
    if (const int limit = request.setup.limit; limit > 0 && limit < std::ssize(set.questions)) {
        evaluation.notes.push_back(concat("Only the first ", limit, " of ", set.questions.size(),
                                          " questions were taken."));
        set.questions.resize(limit);
    }
    evaluation.questions = std::move(set.questions);
    materials.keepFitting(evaluation.questions, request.generate ? request.maxTokens : 0,
                          evaluation.notes);
    noteQuestionsInPrimer(materials.framing.preamble, evaluation);

    const bool fits = request.methods.size() > 1;
    if (fits && request.refit && data.fingerprint() == materials.probes->data.fingerprint()) {
        evaluation.fitting = Fitting::CrossFitted;
        const Folds folds = makeFolds(data, request.setup.seed);
        for (const Question& question : evaluation.questions) {
            evaluation.folds.push_back(folds.ofGroup[question.group]);
        }
        return data;
    }
    if (fits) {
        requireFolds(request, data.title);
        applySeenPolicy(*materials.probes, request, evaluation);
    }
    evaluation.folds.assign(evaluation.questions.size(), 0);
    return data;
}

} // namespace headway
