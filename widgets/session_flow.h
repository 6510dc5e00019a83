#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QTimer>

namespace headway {

/// Turns the user's actions on the session into jobs, and their results into the Selection.
class SessionFlow : public QObject {
    Q_OBJECT
public:
    SessionFlow(WorkerLink& link, Selection& selection);
    /// Stores the view as it was left.
    ~SessionFlow() override;

    // These three stop whatever is running.
    void startNew();
    void open(const Path& file);
    /// Opens a copy of the embedded example.
    void openExample();
    /// Opens a copy of a session file's content, which must be embedded, named after `stem`.
    void openCopy(const std::string& stem, std::string_view content);

    void saveAs(const Path& file);
    void exportVectors(const Path& file);
    void dropCachedActivations();
    /// For the worker, before a job that records a run. A session that has no file yet gets one in
    /// unnamedFolder(), so that no result is ever lost.
    void ensureFile(Workbench& workbench, const WorkerLink::Post& post);
    void probe(const ProbeRequest& request);
    void showRun(RunId id);

    static Path unnamedFolder();

signals:
    void done(const QString& what);

private:
    void switchSession(const std::function<void(Workbench&)>& change);
    /// Loads what belongs to the same session, and keeps it as the view to come back to.
    void present(const Snapshot& snapshot);
    void rememberSoon();
    void rememberNow();

    WorkerLink& m_link;
    Selection& m_selection;
    QTimer m_rememberTimer;
};

} // namespace headway
