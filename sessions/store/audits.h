#pragma once

#include "sessions/audit_run.h"
#include "sessions/store/session_file.h"

namespace headway {

/// Replaces what the run has stored, in one transaction. Returns the session's newest run, which it
/// stores as the audit's last.
RunId storeAudit(Database& database, const AuditRun& run);
/// Throws InputError if the run is no audit.
AuditRun loadAudit(Database& database, RunId id);
/// Finished or not; an ablation, a plain audit, or either.
std::optional<RunId> latestAudit(Database& database, std::optional<bool> ablation = {});
/// That one, or else the latest. Throws InputError if there is none.
AuditRun requireAudit(Database& database, std::optional<RunId> id);
/// Whether nothing but its own parts has run since it started.
bool isNewestWork(Database& database, const AuditRun& run);

} // namespace headway
