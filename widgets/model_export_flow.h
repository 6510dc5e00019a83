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
    void exportModel(const Path& folder);
    void exportControlVector(const Path& file);

signals:
    /// Plain text, with the measured error.
    void done(const QString& what);

private:
    enum class Kind { Model, ControlVector };
    void start(Kind kind, const Path& out);

    WorkerLink& m_link;
    Selection& m_selection;
};

} // namespace headway
