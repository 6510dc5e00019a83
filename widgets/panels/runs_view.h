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
    /// In place of the other signals, since the Embeddings view keeps its own state.
    void embedRunChosen(headway::RunId id);
    void runChosen(headway::RunId id);
    /// Follows runChosen.
    void kindChosen(headway::RunKind kind);
    /// In place of those two, for a training or a bias run.
    void debiasRunChosen(headway::RunId id, headway::RunKind kind);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void fetch();
    void list(const std::vector<RunRecord>& runs);

    WorkerLink& m_link;
    QLabel* m_hint;
    QTreeWidget* m_table;
};

} // namespace headway
