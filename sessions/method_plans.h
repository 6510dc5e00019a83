#pragma once

#include "sessions/materials.h"

#include <map>

namespace headway {

/// What a method does in one fold.
struct MethodPlan {
    Array shift; ///< [L, H, d]; empty if it shifts nothing.
    std::string setting;
    /// For ProbeReadout: each example's margin.
    std::vector<float> margins;
};
using FoldPlan = std::map<Method, MethodPlan>;

/// Fits the request's methods in each fold; or, with no cross-fitting, as the probe run did, in
/// one. Adds to the evaluation's notes what makes a setting less than held out.
std::vector<FoldPlan> planMethods(Workbench& workbench, const Materials& materials,
                                  const EvaluationRequest& request, Evaluation& evaluation,
                                  const Progress& progress);

} // namespace headway
