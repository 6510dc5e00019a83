#pragma once

#include "core/export/result_table.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

#include <QWidget>

namespace headway {

class RunDetails;
class RunFlow;
class RunList;
struct RunDeletion;

/// The session's runs, to show again, name, annotate, compare, repeat, copy and delete.
class RunsView : public QWidget {
    Q_OBJECT
public:
    RunsView(WorkerLink& link, Selection& selection);

    RunFlow& flow() const { return *m_flow; }

signals:
    void chosen(headway::RunKind kind, headway::RunId id);
    /// Whenever they may have changed, on show or not.
    void listed(const std::vector<headway::RunRecord>& runs);
    /// The user wants these gone, and knows what they are: see RunFlow::remove.
    void deletionAgreed(const std::vector<headway::RunId>& ids);
    void exportRequested(const headway::ResultTable& table, const QString& name);
    void done(const QString& what);

    // Each tells of some of the same runs, for programs that were written before chosen().
    void embedRunChosen(headway::RunId id);
    void runChosen(headway::RunId id);
    void kindChosen(headway::RunKind kind);
    void debiasRunChosen(headway::RunId id, headway::RunKind kind);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QAction* addButton(const QString& text, const QString& name, const QKeySequence& keys,
                       const QString& tooltip, void (RunsView::*act)());
    void enableActions();
    void showSelected();
    void repeatOrStop();
    void copyCommands();
    void deleteSelected();
    void confirm(const RunDeletion& plan);

    WorkerLink& m_link;
    Selection& m_selection;
    RunFlow* m_flow;
    RunList* m_list;
    RunDetails* m_details;
    QAction* m_show = nullptr;
    QAction* m_repeat = nullptr;
    QAction* m_copy = nullptr;
    QAction* m_delete = nullptr;
};

} // namespace headway
