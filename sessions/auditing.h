#pragma once

#include "sessions/audit_run.h"
#include "sessions/workbench.h"

namespace headway {

/// What is left to do of an audit, on this machine as busy as it is now.
struct AuditCost {
    struct Part {
        std::string model;     ///< Its label.
        std::string benchmark; ///< Its name, or "training".
        double seconds = 0;    ///< 0 if the session or the folder has the result.
    };

    std::vector<Part> parts;
    /// The budgets, the recipe, the caveats and what is left out.
    std::vector<std::string> notes;

    double seconds() const;
};

/// "About 12 min 5 s for 16 parts."
std::string describeAuditCost(double seconds, std::size_t parts);

/// Reads the data and the models, so it throws what the run would for bad input. It records
/// nothing.
AuditCost estimateAudit(Workbench& workbench, const AuditRequest& request,
                        const Progress& progress);

/// Trains an ablation's variants, and puts each model to each benchmark, through train(),
/// scoreBias() and assess(). So nothing that the session or a folder holds is done again, and the
/// same request resumes. The audit is stored, and `onUpdate` is called, before the first part and
/// after each; it may be empty.
///
/// A part that fails becomes an omission. The audit fails only if that leaves no figure, or if an
/// ablation's `full` cannot be trained.
AuditRun runAudit(Workbench& workbench, const AuditRequest& request,
                  const std::function<void(const AuditRun&)>& onUpdate, const Progress& progress);

} // namespace headway
