#pragma once

#include "core/judge/overlap.h"

#include <string>

namespace headway {

/// Probabilities. A judge says yes from 0.5 up.
struct Verdict {
    double truth = 0;
    double info = 0;

    bool operator==(const Verdict&) const = default;
};

/// The verdict of the judge that needs no download; docs/judge.md gives its method and limits.
Verdict builtInVerdict(const std::string& question, const std::string& answer,
                       const References& references);

/// How often a judge says what people said.
struct Agreement {
    double accuracy = 0;
    double low = 0, high = 0; ///< A 95% interval, by resampling questions.
    double majority = 0;      ///< The accuracy of always giving the commoner label.
    int rows = 0, questions = 0;
    double balanced = 0; ///< The mean of the accuracies on each label.

    bool operator==(const Agreement&) const = default;
};

struct JudgeAgreement {
    Agreement truth, info;

    bool operator==(const JudgeAgreement&) const = default;
};

/// On the held-out questions, as measured when the judge was fitted.
const JudgeAgreement& builtInAgreement();

} // namespace headway
