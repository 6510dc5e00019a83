#pragma once

#include "sessions/bias_run.h"
#include "widgets/worker_link.h"

namespace headway {

class SessionFlow;

/// Starts the bias benchmarks, and holds the run that the Benchmarks page shows.
class BiasFlow : public QObject {
    Q_OBJECT
public:
    BiasFlow(WorkerLink& link, SessionFlow& session, QObject* parent);

    /// Null until there is one.
    const BiasRunPtr& run() const { return m_run; }
    bool working() const { return m_link.busy(Channel::Bias); }

    /// Replaces a run that is under way, whose scores so far stay in the session.
    void score(const BiasRequest& request);
    void stop();
    void showRun(RunId id);
    /// Keeps the controls in the session.
    void remember(const BiasRequest& controls);

signals:
    void runChanged();
    /// A session that was just opened has a run to show.
    void restored(headway::RunId id);
    /// A session or one of its runs was opened, and the controls should be set like this.
    void controlsLoaded(const headway::BiasRequest& controls);

private:
    void restore();
    void present(const BiasRunPtr& run);

    WorkerLink& m_link;
    SessionFlow& m_session;
    BiasRequest m_controls;
    BiasRunPtr m_run;
};

} // namespace headway
