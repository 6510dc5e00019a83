#pragma once

#include "widgets/embedding_flow.h"

#include <QWidget>

class QComboBox;
class QLineEdit;

namespace headway {

class SeedBox;

/// Takes the user's words, and sets the kind of map, its layer and its seed.
class WordMapBar : public QWidget {
    Q_OBJECT
public:
    explicit WordMapBar(EmbeddingFlow& flow);

signals:
    void figureRequested();
    void projectorRequested();

private:
    void refresh();

    EmbeddingFlow& m_flow;
    QLineEdit* m_words;
    QComboBox* m_kind;
    QComboBox* m_layer;
    SeedBox* m_seed;
};

} // namespace headway
