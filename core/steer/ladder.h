#pragma once

#include "core/model/language_model.h"
#include "core/steer/answer.h"
#include "core/steer/decoding.h"
#include "core/steer/prompt.h"

#include <functional>
#include <vector>

namespace headway {

struct Rung {
    double alpha = 0;
    Array shift; ///< [L, H, d]
};

/// Called after each step with every rung's answer so far.
using OnLadder = std::function<void(const std::vector<Answer>&)>;

/// Answers one prompt under each rung's shift. The answers are rows of one pass, so the weights are
/// read once for all of them; each is what SideBySide writes, but with no KL.
std::vector<Answer> answerLadder(const LanguageModel& model, const Prompt& prompt,
                                 const std::vector<Rung>& rungs, Positions positions,
                                 const Decoding& decoding, const Progress& progress,
                                 const OnLadder& onAnswers = {});

} // namespace headway
