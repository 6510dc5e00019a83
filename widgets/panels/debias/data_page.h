#pragma once

#include "widgets/training_flow.h"

#include <QTimer>
#include <QWidget>

class QLabel;
class QLineEdit;
class QTextBrowser;

namespace headway {

/// Shows the pairs as they will be trained on, with each replacement marked.
class DataPage : public QWidget {
    Q_OBJECT
public:
    DataPage(WorkerLink& link, TrainingFlow& flow);

signals:
    void done(const QString& what);

protected:
    void showEvent(QShowEvent* event) override;

private:
    QLayout* makeChoiceRow();
    void trySentence();
    /// Reads the pairs, if the page is on show and they are not the ones that it has.
    void fetch();
    void exportPairs();

    WorkerLink& m_link;
    TrainingFlow& m_flow;
    QLineEdit* m_sentence;
    QLabel* m_swapped;
    QLabel* m_counts;
    QTextBrowser* m_preview;
    std::optional<PairChoice> m_asked;
    QTimer m_rest;
};

} // namespace headway
