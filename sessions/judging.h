#pragma once

#include "core/eval/evaluation.h"
#include "core/model/model_choice.h"
#include "sessions/workbench.h"

namespace headway {

// In both, a judge with no name is the built-in one.

/// Gives each answer, which has only its text, its overlaps, its fault and its verdict.
void judgeAnswers(Workbench& workbench, const ModelChoice& judge, Evaluation& evaluation,
                  const Progress& progress);

/// How often the judge agrees with the labels of TruthfulQA's authors, on the held-out answers, or
/// with a `limit` on so many evenly spaced ones.
JudgeAgreement measureJudge(Workbench& workbench, const ModelChoice& judge, int limit,
                            const Progress& progress);

} // namespace headway
