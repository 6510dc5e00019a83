#pragma once

#include "widgets/embedding_flow.h"

#include <QWidget>

namespace headway {

class ComparedModelsBar;

/// The Embeddings tab: where up to three encoders put gender terms and other words.
class EmbeddingsView : public QWidget {
    Q_OBJECT
public:
    EmbeddingsView(WorkerLink& link, SessionFlow& session);

    EmbeddingFlow& flow() const { return *m_flow; }
    /// These two need a run on show.
    void saveFigure(const Path& file) const;
    void saveProjectorFiles(const Path& folder) const;

public slots:
    /// Compares these hub names or folders: the base model first, and the debiased one last.
    void showModels(const QStringList& names);

signals:
    void exampleRequested();
    void figureRequested();
    void projectorRequested();

private:
    QWidget* makeEmptyPage();
    QWidget* makeMapsPage(WorkerLink& link);

    EmbeddingFlow* m_flow;
    ComparedModelsBar* m_models;
};

} // namespace headway
