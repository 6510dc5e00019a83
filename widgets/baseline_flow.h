#pragma once

#include "sessions/baseline_run.h"
#include "widgets/worker_link.h"

namespace headway {

class SessionFlow;
class TrainingFlow;

/// The controls of the Baselines page, the run on show, and the job behind them.
class BaselineFlow : public QObject {
    Q_OBJECT
public:
    BaselineFlow(WorkerLink& link, SessionFlow& session, TrainingFlow& training, QObject* parent);

    const BaselineControls& controls() const { return m_controls; }
    void edit(const std::function<void(BaselineControls&)>& change);
    const std::optional<BaselineRun>& run() const { return m_run; }
    bool working() const { return m_link.busy(Channel::Baseline); }

    /// With no output folder, the model gets a new one beside the trained ones. For CDA it only
    /// sets the training's controls.
    void start();
    void stop();
    /// Sets the controls, and the Data page's, as that run had them.
    void showRun(RunId id);

signals:
    void controlsChanged();
    /// The run on show, or whether one is being made.
    void changed();
    /// A session that was just opened has a run to show.
    void restored(headway::RunId id);
    void trainingPrepared();
    void done(const QString& what);

private:
    void restore();
    void present(std::optional<BaselineRun> run);

    WorkerLink& m_link;
    SessionFlow& m_session;
    TrainingFlow& m_training;
    BaselineControls m_controls;
    std::optional<BaselineRun> m_run;
};

} // namespace headway
