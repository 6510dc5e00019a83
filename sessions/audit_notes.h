#pragma once

#include "sessions/audit_plan.h"

namespace headway {

/// The budgets, the recipe, the caveats and what was left out.
std::vector<std::string> notesOn(const AuditRequest& request, const AuditPlan& plan);

} // namespace headway
