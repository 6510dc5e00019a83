#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <chrono>
#include <functional>
#include <optional>
#include <vector>

namespace headway {

/// Oldest first. A run whose process has died reads as interrupted.
std::vector<RunRecord> listRuns(Database& database);
std::optional<RunRecord> findRun(Database& database, RunId id);
/// Stores what listRuns infers, for those who read the file without Headway.
void markInterruptedRuns(Database& database);

/// Follows one run into the `runs` table.
class RunRecorder {
public:
    /// Starts the clock. The session may be saved under another name meanwhile.
    RunRecorder(const SessionFile& session, RunKind kind);

    /// To fill in as the run learns what it works on.
    RunRecord& record() { return m_record; }

    /// Records the run as running, so that a crash leaves a trace. Optional.
    void announce();
    /// Ends the run and stores its results, if any are left to store, in one transaction.
    RunId finish(RunStatus status, const std::string& summary,
                 const std::function<void(Database&, RunId)>& storeResults);
    /// Ends the run with the exception that is being handled, if the file can still be written.
    void fail() noexcept;

private:
    RunId write();

    const SessionFile& m_session;
    RunRecord m_record;
    std::chrono::steady_clock::time_point m_start = std::chrono::steady_clock::now();
};

} // namespace headway
