#pragma once

#include "core/export/result_table.h"
#include "widgets/evaluation_flow.h"

#include <QWidget>

class QStackedWidget;
class QTabBar;

namespace headway {

/// Lays out the Evaluate tab: the set-up and the actions above, and the results in pages below.
class EvaluateView : public QWidget {
    Q_OBJECT
public:
    EvaluateView(WorkerLink& link, Selection& selection, EvaluationFlow& flow);

signals:
    void questionOpened(const std::string& question);
    void exportRequested(const headway::ResultTable& table, const QString& name);

private:
    /// `missing` says what to do while the page has nothing to show, and is empty otherwise.
    void addPage(const QString& title, const QString& tooltip, QWidget* content,
                 const std::function<QString()>& missing);
    QLayout* makePageBar(EvaluationFlow& flow);
    QWidget* makeInSampleFlag();
    QWidget* makePointsPage();
    /// Has `refresh` called whenever the selection changes, or a job starts or ends.
    void follow(const std::function<void()>& refresh);

    QString whatToDo(const QString& whenReady) const;
    QString evaluationMissing() const;
    QString sweepMissing() const;

    WorkerLink& m_link;
    Selection& m_selection;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
};

} // namespace headway
