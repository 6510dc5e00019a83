#pragma once

#include "core/probe/split.h"

#include <vector>

namespace headway {

/// The control that never sees the model: logistic regression, with the probes' objective, on which
/// words a text holds and on log(1 + its word count). For an answer to a question it reads the
/// answer alone, since the question is the same in both classes. Fitted on `train`; returns every
/// example's margin.
std::vector<float> wordsOnlyMargins(const Dataset& data, const Rows& train);

} // namespace headway
