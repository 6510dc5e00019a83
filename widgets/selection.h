#pragma once

#include "sessions/snapshot.h"

#include <QObject>

#include <functional>

namespace headway {

/// What the window shows and how its controls are set. Every view reads and edits this one object,
/// which is what links them; no view knows another.
class Selection : public QObject {
    Q_OBJECT
public:
    const Path& file() const { return m_shown.file; }
    bool readOnly() const { return m_shown.readOnly; }
    const ViewState& view() const { return m_shown.view; }
    /// Null until something is probed.
    const ProbeRunPtr& probes() const { return m_shown.probes; }
    const std::optional<GenerationRun>& generation() const { return m_shown.generation; }
    /// These two are null until there is one.
    const EvaluationRunPtr& evaluation() const { return m_shown.evaluation; }
    const SweepRunPtr& sweep() const { return m_shown.sweep; }
    /// The method that is shown beside the baseline. Needs evaluation().
    Method method() const;

    // These three need probes().
    HeadId head() const { return view().selected.value_or(probes()->result.best()); }
    std::vector<HeadSetting> chosen() const {
        return chosenHeads(view().steering, probes()->result);
    }
    /// How to load the probed model on this machine, which need not be the one that probed it.
    ModelChoice probedModel() const;

    /// The name in the model box, which stands in for a probed folder that has moved.
    void setNamedModel(const std::string& name) { m_namedModel = name; }
    /// A change by the user.
    void edit(const std::function<void(ViewState&)>& change);
    /// Replaces everything.
    void load(Snapshot snapshot);
    void setFile(const Path& file);
    void setGeneration(const GenerationRun& generation);
    void setEvaluation(const EvaluationRunPtr& run);
    void setSweep(const SweepRunPtr& run);

signals:
    /// After edit(), load(), setEvaluation() and setSweep().
    void changed();
    void edited(const headway::ViewState& before);
    void loaded();
    void fileChanged();
    void generationChanged();

private:
    Snapshot m_shown;
    std::string m_namedModel;
};

} // namespace headway
