#pragma once

#include "widgets/training_flow.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace headway {

class CompareOffers;
class LossPlot;
class TablePanel;
class TrainingForm;

/// Starts a training and follows it.
class TrainPage : public QWidget {
    Q_OBJECT
public:
    TrainPage(WorkerLink& link, TrainingFlow& flow);

signals:
    /// The base model, then the trained one.
    void benchmarksRequested(const QStringList& models);
    void embeddingsRequested(const QStringList& models);
    void exportRequested(const headway::ResultTable& table, const QString& name);

private:
    QLayout* makeButtons();
    QString status() const;
    /// Makes either Train or Resume bold.
    void markNextStep();
    void refresh();

    TrainingFlow& m_flow;
    TrainingForm* m_form;
    QPushButton* m_start;
    QPushButton* m_pause;
    QPushButton* m_cancel;
    CompareOffers* m_offers;
    QLabel* m_status;
    LossPlot* m_plot;
    TablePanel* m_scores;
    std::vector<CheckpointScores> m_shownScores;
};

} // namespace headway
