#pragma once

#include "widgets/baseline_flow.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace headway {

class CompareOffers;
class DirectionsPlot;
class TablePanel;

/// Makes a model by Sent-Debias or INLP and shows what was removed, or leads to CDA's training.
class BaselinesPage : public QWidget {
    Q_OBJECT
public:
    BaselinesPage(WorkerLink& link, SessionFlow& session, TrainingFlow& training);

    BaselineFlow& flow() const { return *m_flow; }
    CompareOffers& offers() const { return *m_offers; }

signals:
    void exportRequested(const headway::ResultTable& table, const QString& name);

private:
    void nameStart();
    void refresh();

    BaselineFlow* m_flow;
    QPushButton* m_start;
    QPushButton* m_cancel;
    CompareOffers* m_offers;
    QLabel* m_status;
    DirectionsPlot* m_plot;
    TablePanel* m_table;
};

} // namespace headway
