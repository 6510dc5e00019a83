#pragma once

#include "core/embed/word_reports.h"
#include "sessions/embedding_run.h"
#include "widgets/worker_link.h"

#include <QTimer>

namespace headway {

class SessionFlow;

/// What the Embeddings view shows, and the jobs behind its actions. Its panels read and edit this
/// as the others do the Selection.
class EmbeddingFlow : public QObject {
    Q_OBJECT
public:
    EmbeddingFlow(WorkerLink& link, SessionFlow& session, QObject* parent);

    const EmbeddingView& view() const { return m_view; }
    /// These two are null until there is something to show.
    const EmbedRunPtr& run() const { return m_run; }
    const std::shared_ptr<const WordMaps>& maps() const { return m_maps; }
    /// Of the selected word, in each model; empty if there is none.
    const std::vector<TermReading>& readings() const { return m_readings; }
    /// Whether a model is reading anything for this view.
    bool working() const;
    /// Whether both ends of the blend are on this machine, as far as can be told without loading.
    bool canRefineBlend() const;

    /// Compares these hub names or folders, on the words that are on show.
    void showModels(const std::vector<std::string>& names);
    void showRun(RunId id);
    /// Selects the last of them.
    void addWords(const std::vector<std::string>& words);
    void removeSelectedWord();
    /// Has the models that have not yet done so read the vocabulary.
    void askForNeighbours(const std::string& word);
    void editMap(const std::function<void(MapOptions&)>& change);
    /// Interpolates at once, and reads the real blend when the slider rests.
    void setBlend(int percent);
    void stop();

signals:
    void changed();
    /// The run on show has other models, or is of another session.
    void modelsChanged();
    void wordsAdded();
    /// A session that was just opened has a comparison to show.
    void restored();

private:
    void restore();
    /// On this machine's processor, whichever made the run.
    EmbedRun localRun() const;
    void submit(const EmbedRequest& request, const std::function<void(const EmbedRunPtr&)>& take);
    void turnTo(const EmbedRunPtr& run);
    void present(const EmbedRunPtr& run);
    void remap();
    void lookUp(bool readsVocabulary);
    void readVocabulary();
    void refineBlend();
    void remember();

    WorkerLink& m_link;
    SessionFlow& m_session;
    EmbeddingView m_view;
    EmbedRunPtr m_run;
    std::shared_ptr<const WordMaps> m_maps;
    std::vector<TermReading> m_readings;
    /// The request under way, which further words join.
    EmbedRequest m_pending;
    QTimer m_rest;
};

} // namespace headway
