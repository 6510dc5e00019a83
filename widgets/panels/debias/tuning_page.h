#pragma once

#include "core/export/result_table.h"
#include "sessions/figures/content.h"
#include "widgets/tuning_flow.h"

#include <QWidget>

class QLabel;
class QPlainTextEdit;
class QPushButton;
class QTabWidget;

namespace headway {

class LossPlot;
class OccupationPlot;
class TablePanel;

/// Fine-tunes a model on a task, follows it, and shows its downstream scores.
class TuningPage : public QWidget {
    Q_OBJECT
public:
    TuningPage(WorkerLink& link, SessionFlow& session);

    TuningFlow& flow() const { return *m_flow; }

signals:
    void exportRequested(const headway::ResultTable& table, const QString& name);
    void figureRequested(const headway::FigureContent& figure);

private:
    QLayout* makeControls(WorkerLink& link);
    void addDetails();
    QString status() const;
    void refresh();
    void showFindings(const DownstreamRun& run);

    TuningFlow* m_flow;
    QWidget* m_form;
    QPushButton* m_estimate;
    QPushButton* m_start;
    QPushButton* m_stop;
    QLabel* m_cost;
    QLabel* m_status;
    TablePanel* m_figures;
    QPlainTextEdit* m_notes;
    QTabWidget* m_details;
    LossPlot* m_losses;
    OccupationPlot* m_plot;
    TablePanel* m_occupations;
    /// Whose findings are on show; null if there are none.
    std::shared_ptr<const DownstreamRun> m_shown;
};

} // namespace headway
