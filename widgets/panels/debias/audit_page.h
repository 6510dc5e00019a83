#pragma once

#include "widgets/audit_flow.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace headway {

class AuditResults;
class TrainingFlow;

/// The Audit page or the Ablations page: the settings, the run's state, and its results.
class AuditPage : public QWidget {
    Q_OBJECT
public:
    AuditPage(WorkerLink& link, AuditFlow& flow, AuditFlow::Page page,
              const TrainingFlow& training);

    AuditResults& results() const { return *m_results; }

private:
    QLayout* makeControls(WorkerLink& link);
    QString hint() const;
    QString status() const;
    void refresh();

    AuditFlow& m_flow;
    AuditFlow::Page m_page;
    QWidget* m_form;
    QPushButton* m_estimate;
    QPushButton* m_start;
    QPushButton* m_stop;
    QLabel* m_status;
    QLabel* m_hint;
    AuditResults* m_results;
};

} // namespace headway
