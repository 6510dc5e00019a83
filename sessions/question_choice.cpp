#include "sessions/question_choice.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/data/encoding.h"
#include "core/data/load.h"
#include "core/data/messages.h"
#include "core/data/sources.h"
#include "core/steer/added_concepts.h"
#include "core/text/unicode.h"
#include "sessions/store/probes.h"
#include "sessions/store/vectors.h"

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

/// Refuses the questions that `who` were fitted on, leaves them out with their folds, or notes
/// them. Returns whether any is scored.
bool screenSeen(const FittedTexts& fitted, const std::string& who, SeenQuestions policy,
                const std::string& remedy, Evaluation& evaluation) {
    std::vector<Question>& questions = evaluation.questions;
    const auto isSeen = [&](const Question& question) { return fitted.include(question); };
    const auto seen = std::ranges::count_if(questions, isSeen);
    if (seen == 0) {
        return false;
    }
    const std::string fact = concat(who, " were fitted on ", seen, " of the ", questions.size(),
                                    " questions of ", evaluation.dataTitle, ", such as ",
                                    excerpt(std::ranges::find_if(questions, isSeen)->text), ".");
    if (policy == SeenQuestions::Score) {
        evaluation.notes.push_back(fact + " They were scored anyway, so gains are overstated.");
        return true;
    }
    if (policy == SeenQuestions::Refuse || seen == std::ssize(questions)) {
        throw InputError(fact, remedy + "; or skip those questions, or score them flagged (--seen, "
                                        "or More in the window).");
    }
    evaluation.notes.push_back(fact + " Those were left out.");
    std::size_t kept = 0;
    for (std::size_t i = 0; i < questions.size(); ++i) {
        if (!isSeen(questions[i])) {
            evaluation.folds[kept++] = evaluation.folds[i];
        }
    }
    evaluation.folds.resize(kept);
    std::erase_if(questions, isSeen);
    return false;
}

void applySeenPolicy(const ProbeRun& run, const EvaluationRequest& request,
                     Evaluation& evaluation) {
    if (screenSeen(FittedTexts(run, request.sweepRun.has_value()),
                   request.sweepRun ? "The heads or the sweep" : "The heads", request.seen,
                   request.refit ? "Probe this very data, which is then cross-fitted"
                                 : "Let the heads be refitted in two folds",
                   evaluation)) {
        evaluation.fitting = Fitting::InSample;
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
        data = materials.questionsIn(request.data, progress);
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
    if (fits && materials.probes && request.refit &&
        data.fingerprint() == materials.probes->data.fingerprint()) {
        evaluation.fitting = Fitting::CrossFitted;
        const Folds folds = makeFolds(data, request.setup.seed);
        for (const Question& question : evaluation.questions) {
            evaluation.folds.push_back(folds.ofGroup[question.group]);
        }
        return data;
    }
    evaluation.folds.assign(evaluation.questions.size(), 0);
    if (fits) {
        requireFolds(request, data.title);
        evaluation.fitting = Fitting::Transfer;
        if (materials.probes) {
            applySeenPolicy(*materials.probes, request, evaluation);
        }
    }
    return data;
}

bool screenAddedConcepts(Workbench& workbench, const EvaluationRequest& request,
                         Evaluation& evaluation) {
    bool inSample = false;
    for (const AddedConcept& added : activeConcepts(request.steering)) {
        const ConceptRecord record = loadConcept(workbench.database(), added.run);
        if (record.isVector) {
            evaluation.notes.push_back(
                concat("What the vector ", excerpt(record.name),
                       " was fitted on is unknown. If on these questions, gains are overstated."));
            continue;
        }
        const FittedTexts fitted(loadProbeRun(workbench.database(), added.run), false);
        inSample |= screenSeen(
            fitted, concat("The heads of ", excerpt(record.name)), request.seen,
            "Steer it as the main concept, the latest probed or the one on show, to cross-fit it",
            evaluation);
    }
    return inSample;
}

} // namespace headway
