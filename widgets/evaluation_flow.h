#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Turns the Evaluate view's actions into jobs, and their results into the Selection.
class EvaluationFlow : public QObject {
    Q_OBJECT
public:
    EvaluationFlow(WorkerLink& link, Selection& selection);

    /// Whether there are heads to evaluate, and no long job is under way.
    bool ready() const;
    /// Whether sweep() would carry on with the sweep on show.
    bool wouldResume() const;

    // These two do nothing unless ready().
    /// Runs or resumes the sweep first if the task needs one.
    void evaluate(EvaluationTask task);
    void sweep();
    /// What was measured so far is kept.
    void stop();

    /// Of the evaluation on show.
    void overrule(Method method, std::size_t question, const Overruling& overruling);
    /// Sets the sliders to a point of the sweep on show.
    void apply(const SweepPoint& point);

signals:
    void done(const QString& what);

private:
    /// Whether there is a sweep on show, and the controls ask for that very one.
    bool sweepIsCurrent() const;
    SweepRequest sweepRequest() const;
    /// On the worker. Shows the points as they come.
    SweepRunPtr sweepLive(Workbench& workbench, const SweepRequest& request,
                          const Progress& progress, const WorkerLink::Post& post);
    /// The user may have turned to another probe run while a job ran.
    bool onShow(const EvaluationSetup& setup) const;
    void present(const EvaluationRunPtr& run);

    WorkerLink& m_link;
    Selection& m_selection;
};

} // namespace headway
