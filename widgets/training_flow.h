#pragma once

#include "sessions/training_run.h"
#include "widgets/worker_link.h"

namespace headway {

class SessionFlow;

/// The controls of the Debias view's Data and Train pages, the training on show, and the jobs
/// behind them. The pages read and edit this as other panels do the Selection.
class TrainingFlow : public QObject {
    Q_OBJECT
public:
    enum class State {
        Idle,
        Training,
        Stopping, ///< The checkpoint is being written.
        Paused,   ///< The run on show stopped short, and can be resumed.
    };

    TrainingFlow(WorkerLink& link, SessionFlow& session, QObject* parent);

    /// With no output folder, a training gets a new one in modelsFolder().
    const TrainRequest& controls() const { return m_controls; }
    void edit(const std::function<void(TrainRequest&)>& change);
    /// Sets the losses' switches, and λ to the preset's own.
    void choosePreset(TrainingPreset preset);
    /// Null until there is one.
    const std::shared_ptr<const TrainRun>& run() const { return m_run; }
    State state() const;
    /// Whether the run on show is paused, and the controls ask for just that training.
    bool startResumes() const;

    /// Resumes instead, if the controls still ask for the training that is paused.
    void start();
    void pause();
    void resume();
    /// Stops, and offers no Resume. The checkpoint stays in its folder.
    void cancel();
    /// Sets the controls as that run had them.
    void showRun(RunId id);

    static Path modelsFolder();
    /// A folder there that does not exist yet, named for a model and what is done to it.
    static Path unusedFolder(const std::string& model, const std::string& method);

signals:
    void controlsChanged();
    /// The run on show, or the state.
    void changed();
    /// A session that was just opened has a training to show.
    void restored();
    void done(const QString& what);

private:
    void submit(const TrainRequest& request);
    void restore();
    /// Reads how the run ended, once the worker has left it.
    void reload();
    void present(const std::shared_ptr<const TrainRun>& run);

    WorkerLink& m_link;
    SessionFlow& m_session;
    TrainRequest m_controls;
    std::shared_ptr<const TrainRun> m_run;
    /// Comes back on show if the training that replaced it never starts.
    std::shared_ptr<const TrainRun> m_previous;
    /// What was last started here, if it was paused before it had a run to show.
    std::optional<TrainRequest> m_unstarted;
    /// Expires when the worker has let go of the training.
    std::weak_ptr<bool> m_job;
    bool m_stopping = false;
    bool m_cancelled = false;
};

} // namespace headway
