#pragma once

#include "sessions/method_plans.h"
#include "sessions/shard.h"

namespace headway {

/// Measures the request's methods, each fold under its plan, into `evaluation.methods`. Written
/// answers get their text alone. `text` is null if drift is not wanted.
void runMethods(Workbench& workbench, const Materials& materials, const EvaluationRequest& request,
                const Dataset& data, const std::vector<FoldPlan>& plans, const GeneralText* text,
                Evaluation& evaluation, const Progress& progress, const Shard& shard = {});

} // namespace headway
