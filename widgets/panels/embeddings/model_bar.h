#pragma once

#include "widgets/embedding_flow.h"

#include <QWidget>

class QPushButton;

namespace headway {

class EncoderPicker;

/// Chooses the models to compare.
class ComparedModelsBar : public QWidget {
    Q_OBJECT
public:
    ComparedModelsBar(WorkerLink& link, EmbeddingFlow& flow);

    void setModels(const QStringList& names);
    /// Compares the models in the boxes.
    void start();

private:
    void refreshButton();

    EmbeddingFlow& m_flow;
    std::vector<EncoderPicker*> m_pickers;
    QPushButton* m_button;
};

} // namespace headway
