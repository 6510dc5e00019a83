#pragma once

#include "sessions/audit_run.h"
#include "widgets/worker_link.h"

namespace headway {

class SessionFlow;

/// The controls of the Audit and Ablations pages, the run that each shows, and the one job that
/// they share.
class AuditFlow : public QObject {
    Q_OBJECT
public:
    enum Page { Audits, Ablations };

    struct State {
        AuditControls controls;
        AuditRunPtr run{}; ///< Null until there is one.
        /// What the controls would take, in words; empty until it is asked for.
        QString cost{};
    };

    AuditFlow(WorkerLink& link, SessionFlow& session, QObject* parent);

    const State& state(Page page) const { return m_states.at(page); }
    void edit(Page page, const std::function<void(AuditControls&)>& change);
    /// The page whose run is under way.
    std::optional<Page> working() const;
    bool canResume(Page page) const;

    void estimate(Page page);
    void start(Page page);
    void stop();
    /// Asks again for the run on show, whatever the controls say now.
    void resume(Page page);
    /// Sets its page's controls as that run had them.
    void showRun(RunId id);

signals:
    void controlsChanged();
    /// A run on show, a cost, or whether it is working.
    void changed();
    /// The page has the run that was asked for.
    void shown(headway::AuditFlow::Page page);
    /// The last work in a session that was just opened was this page's.
    void restored(headway::AuditFlow::Page page);
    void done(const QString& what);

private:
    /// The controls, with the defaults for what they leave empty.
    AuditRequest asked(Page page) const;
    void submit(Page page, const AuditRequest& request);
    void restore();
    void present(Page page, const AuditRunPtr& run);

    WorkerLink& m_link;
    SessionFlow& m_session;
    std::array<State, 2> m_states;
    Page m_started = Audits;
    /// Comes back on show if the run that replaced it never starts.
    AuditRunPtr m_previous;
    bool m_failed = false;
};

} // namespace headway
