#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QUndoStack>

namespace headway {

/// Records every change of the steering, whichever control made it. All that one press of a button
/// or a key changes is one step, so a slider's drag is too. It is emptied when another probe run or
/// session is shown, whose heads are others.
class SteeringHistory : public QUndoStack {
    Q_OBJECT
public:
    SteeringHistory(const WorkerLink& link, Selection& selection, QObject* parent);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    class Step;

    void follow();
    void apply(const Steering& steering);

    Selection& m_selection;
    std::optional<RunId> m_probeRun;
    Steering m_steering;
    /// Counts the presses, and the changes that came with none.
    quint64 m_gesture = 0;
    bool m_pressed = false;
};

} // namespace headway
