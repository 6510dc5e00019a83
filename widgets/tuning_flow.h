#pragma once

#include "sessions/downstream_run.h"
#include "widgets/worker_link.h"

namespace headway {

class SessionFlow;

/// The controls of the Fine-tune page, the run on show, and the jobs behind them.
class TuningFlow : public QObject {
    Q_OBJECT
public:
    TuningFlow(WorkerLink& link, SessionFlow& session, QObject* parent);

    const DownstreamRequest& controls() const { return m_controls; }
    void edit(const std::function<void(DownstreamRequest&)>& change);
    /// Null until there is one.
    const std::shared_ptr<const DownstreamRun>& run() const { return m_run; }
    /// What the controls would take, in words; empty until it is asked for.
    const QString& cost() const { return m_cost; }
    bool working() const { return m_link.busy(Channel::Downstream); }
    bool canResume() const;

    void estimate();
    void start();
    void stop();
    /// Asks again for the run on show, whatever the controls say now.
    void resume();
    /// Sets the controls as that run had them.
    void showRun(RunId id);

signals:
    void controlsChanged();
    /// The run on show, the cost, or whether it is working.
    void changed();
    /// A session that was just opened has a run to show.
    void restored(headway::RunId id);
    void done(const QString& what);

private:
    /// The controls, less those that are switched off.
    DownstreamRequest asked() const;
    void submit(const DownstreamRequest& request);
    void restore();
    void present(const std::shared_ptr<const DownstreamRun>& run);

    WorkerLink& m_link;
    SessionFlow& m_session;
    DownstreamRequest m_controls;
    std::shared_ptr<const DownstreamRun> m_run;
    QString m_cost;
};

} // namespace headway
