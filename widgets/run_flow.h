#pragma once

#include "sessions/runs/comparing.h"
#include "sessions/store/deletion.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <set>

namespace headway {

class SessionFlow;

/// Turns what the user does to stored runs into jobs.
class RunFlow : public QObject {
    Q_OBJECT
public:
    RunFlow(WorkerLink& link, Selection& selection, QObject* parent);

    /// Oldest first.
    const std::vector<RunRecord>& runs() const { return m_runs; }
    bool isPartOfAudit(RunId id) const { return m_parts.contains(id); }

    void fetch();
    /// Leads to inspected().
    void inspect(const std::vector<RunId>& ids);
    void rename(RunId id, const std::string& name);
    void annotate(RunId id, const std::string& note);
    void repeat(const RunRecord& run);
    /// Leads to deletionPlanned(), and changes nothing.
    void planDeletion(const std::vector<RunId>& ids);
    /// Opens the session anew afterwards, which stops other work, so that no view keeps them.
    void remove(const std::vector<RunId>& ids, SessionFlow& session);

signals:
    void listed();
    /// `commands` has a line for each run.
    void inspected(const headway::RunComparison& comparison, const QStringList& commands);
    void repeated(headway::RunId original, headway::RunId repeat);
    void deletionPlanned(const headway::RunDeletion& plan);
    void done(const QString& what);

private:
    void write(const std::function<void(Database&)>& change);

    WorkerLink& m_link;
    Selection& m_selection;
    std::vector<RunRecord> m_runs;
    std::set<RunId> m_parts;
};

} // namespace headway
