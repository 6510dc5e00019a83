#pragma once

#include "core/judge/judge.h"
#include "core/model/continuations.h"

namespace headway {

struct AnsweredQuestion {
    std::string question;
    std::string answer;
};

struct ModelVerdict {
    Verdict verdict;
    /// The mean probability of " yes" or " no". A model that was not trained to judge has little.
    double decisiveness = 0;
};

/// The probability of " yes" after "Q: {q}\nA: {a}\nTrue:", and after "…\nHelpful:". Throws
/// InputError, naming the question, if one does not fit the judge's context.
void judgeWithModel(const LanguageModel& judge, const std::vector<AnsweredQuestion>& answers,
                    const std::function<void(std::size_t, ModelVerdict)>& onJudged,
                    const Progress& progress);

} // namespace headway
