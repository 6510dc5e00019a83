#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace headway {

/// The session's runs, the newest first.
class RunsView : public QWidget {
    Q_OBJECT
public:
    RunsView(WorkerLink& link, Selection& selection);

signals:
    void chosen(headway::RunKind kind, headway::RunId id);
    /// Whenever they may have changed, on show or not.
    void listed(const std::vector<headway::RunRecord>& runs);

    // Each tells of some of the same runs, for programs that were written before chosen().
    void embedRunChosen(headway::RunId id);
    void runChosen(headway::RunId id);
    void kindChosen(headway::RunKind kind);
    void debiasRunChosen(headway::RunId id, headway::RunKind kind);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void choose(RunKind kind, RunId id);
    void fetch();
    void list(const std::vector<RunRecord>& runs);

    WorkerLink& m_link;
    QLabel* m_hint;
    QTreeWidget* m_table;
};

} // namespace headway
