#pragma once

#include "core/export/result_table.h"
#include "sessions/figures/content.h"
#include "widgets/audit_flow.h"

#include <QSplitter>

class QCheckBox;
class QComboBox;
class QLabel;
class QPlainTextEdit;
class QToolButton;

namespace headway {

class AuditPlot;
class TablePanel;

/// The table, the plot and the notes of the audit that a page shows, as far as it has got.
class AuditResults : public QSplitter {
    Q_OBJECT
public:
    AuditResults(AuditFlow& flow, AuditFlow::Page page);

signals:
    void exportRequested(const headway::ResultTable& table, const QString& name);
    void figureRequested(const headway::FigureContent& figure);

private:
    QWidget* makePlotPanel();
    QComboBox* makeMetricBox(const QString& name, const QString& tooltip,
                             std::string AuditControls::*metric);
    void refresh();
    void showTable();
    void showPlot();

    AuditFlow& m_flow;
    AuditFlow::Page m_page;
    AuditRunPtr m_run;
    TablePanel* m_table;
    QCheckBox* m_byModel;
    QPlainTextEdit* m_notes;
    AuditPlot* m_plot;
    QLabel* m_plotHint;
    QComboBox* m_fairness;
    QComboBox* m_quality;
    QToolButton* m_save;
};

} // namespace headway
