#pragma once

#include "sessions/store/vectors.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Keeps the session's concepts at hand, puts one on show, and imports vectors.
class ConceptFlow : public QObject {
    Q_OBJECT
public:
    ConceptFlow(WorkerLink& link, Selection& selection, QObject* parent);

    /// Of every model.
    const std::vector<ConceptRecord>& concepts() const { return m_concepts; }

    // These two need a probe run on show, and work on its model.
    void show(RunId id);
    /// Also switches the vector on.
    void importVector(const Path& file, bool anyModel);

signals:
    void listed();
    void imported(headway::RunId id);
    void warned(const QString& message);
    /// In place of a failure, where importing with `anyModel` would work.
    void madeForAnotherModel(const QString& file, const QString& cause);

private:
    void fetch();

    WorkerLink& m_link;
    Selection& m_selection;
    std::vector<ConceptRecord> m_concepts;
};

} // namespace headway
