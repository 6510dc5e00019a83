#pragma once

#include "widgets/embedding_flow.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;

namespace headway {

class NumberSlider;
class ResultTableView;

/// Under the maps: the selected word's lean and neighbours in each model, and the blend's slider.
class WordPanel : public QWidget {
    Q_OBJECT
public:
    WordPanel(WorkerLink& link, EmbeddingFlow& flow);

private:
    void listWords();
    void showWord();
    void showBlend();
    QString blendState() const;

    WorkerLink& m_link;
    EmbeddingFlow& m_flow;
    Terms m_listed;
    QComboBox* m_word;
    QPushButton* m_find;
    QPushButton* m_remove;
    NumberSlider* m_blend;
    QLabel* m_blendState;
    ResultTableView* m_table;
};

} // namespace headway
