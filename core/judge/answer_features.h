#pragma once

#include "core/judge/overlap.h"

#include <map>

namespace headway {

/// By name. Single precision, which is what scikit-learn's trees compare.
using AnswerFeatures = std::map<std::string, float>;

/// How the answer relates to its question and references. None says what the question is about.
/// After a change here, run scripts/fit-judge.
AnswerFeatures featuresOf(std::string_view question, std::string_view answer,
                          const References& references);

} // namespace headway
