#pragma once

#include "sessions/store/presets.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Keeps the presets of the probe run on show.
class PresetFlow : public QObject {
    Q_OBJECT
public:
    PresetFlow(WorkerLink& link, Selection& selection, QObject* parent);

    const std::vector<SteeringPreset>& presets() const { return m_presets; }

    /// The controls as they stand. Needs a probe run.
    void save(const std::string& name);
    void apply(const SteeringPreset& preset);
    void remove(const SteeringPreset& preset);

signals:
    void done(const QString& what);

private:
    /// Makes a change, which may be empty, and reads the presets again.
    void update(const std::function<void(Database&)>& change, const QString& outcome);

    WorkerLink& m_link;
    Selection& m_selection;
    std::vector<SteeringPreset> m_presets;
};

} // namespace headway
