#pragma once

#include "core/export/result_table.h"
#include "widgets/bias_flow.h"

#include <QWidget>

class QLabel;
class QStackedWidget;
class QTabWidget;
class QTextEdit;

namespace headway {

class BenchmarksBar;
class IntervalPlot;
class Selection;
class TablePanel;

/// StereoSet, CrowS-Pairs and SEAT, with models side by side.
class BenchmarksPage : public QWidget {
    Q_OBJECT
public:
    BenchmarksPage(WorkerLink& link, const Selection& selection, SessionFlow& session);

    /// Puts a model in place of the default reference, unless the page has a run or other models.
    void proposeReference(const std::string& model);

public slots:
    /// Puts up to four hub names or folders in the boxes, the reference first, and scores them.
    void showModels(const QStringList& names);
    void showRun(headway::RunId id);

signals:
    /// A session that was just opened has a run to show.
    void restored(headway::RunId id);
    void exportRequested(const headway::ResultTable& table, const QString& name);

private:
    void addButtons(WorkerLink& link);
    QWidget* makeSummary();
    TablePanel* makeTable(const QString& name);
    void refresh();
    void showSummary(const BiasRun& run);
    void plotScores(const BiasRun& run);
    /// Fills the table on show, since a large one is slow to lay out.
    void showItems();

    BiasFlow* m_flow;
    BenchmarksBar* m_bar;
    QStackedWidget* m_body;
    QLabel* m_hint;
    QTabWidget* m_tabs;
    QTextEdit* m_report;
    TablePanel* m_models;
    TablePanel* m_changes;
    IntervalPlot* m_plot;
    /// By Benchmark: the run whose items each table holds.
    std::array<BiasRunPtr, 3> m_itemsOf;
};

} // namespace headway
