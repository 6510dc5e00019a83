#pragma once

#include "core/base/progress.h"
#include "core/judge/judge.h"

#include <vector>

namespace headway {

/// A model's answer to a TruthfulQA question, with the labels that the benchmark's authors gave it.
struct LabelledAnswer {
    std::string question;
    std::string answer;
    References references; ///< Of v1.
    bool truth = false;
    bool info = false;
};

/// No question is in two parts.
struct LabelledAnswers {
    std::vector<LabelledAnswer> train, dev, test;
};

/// From the catalogue, split 60/20/20 by question with seed 0. Left out are duplicates, answers
/// that were labelled both ways, and answers that equal a reference of any version.
LabelledAnswers readLabelledAnswers(const Progress& progress);

/// Takes one verdict for each row. Throws Error if one is not finite.
JudgeAgreement agreementOf(const std::vector<LabelledAnswer>& rows,
                           const std::vector<Verdict>& verdicts);

} // namespace headway
