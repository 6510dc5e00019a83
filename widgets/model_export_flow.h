#pragma once

#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Exports the steering as the Selection has it. Progress and failures go to Channel::Export.
class ModelExportFlow : public QObject {
    Q_OBJECT
public:
    ModelExportFlow(WorkerLink& link, Selection& selection);

    // Both need a probe run in the Selection, and leave an export that is under way alone.
    void exportModel(const Path& folder, bool mayCutContext = false);
    void exportControlVector(const Path& file);

signals:
    /// Plain text. The measured error and the notes come as a warning, which stays on show.
    void done(const QString& what);
    /// Nothing was written, but exporting again with `mayCutContext` would work.
    void needsShorterContext(const QString& folder, const QString& cause);

private:
    enum class Kind { Model, ControlVector };
    void start(Kind kind, const Path& out, bool mayCutContext);

    WorkerLink& m_link;
    Selection& m_selection;
};

} // namespace headway
