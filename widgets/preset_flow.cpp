#include "widgets/preset_flow.h"

#include "widgets/qt_text.h"

namespace headway {

PresetFlow::PresetFlow(WorkerLink& link, Selection& selection, QObject* parent)
    : QObject(parent), m_link(link), m_selection(selection) {
    connect(&selection, &Selection::loaded, this, [this] {
        m_presets.clear();
        update({}, {});
    });
}

void PresetFlow::save(const std::string& name) {
    update([name, run = m_selection.probes(), steering = m_selection.view().steering](
               Database& database) { storePreset(database, *run, name, steering); },
           tr("Saved the preset %1.").arg(qt(name).trimmed()));
}

void PresetFlow::apply(const SteeringPreset& preset) {
    m_selection.edit([&](ViewState& view) { view.steering = preset.steering; });
    emit done(tr("The steering is now the preset %1.").arg(qt(preset.name)));
}

void PresetFlow::remove(const SteeringPreset& preset) {
    update([preset](Database& database) { deletePreset(database, preset); },
           tr("Deleted the preset %1.").arg(qt(preset.name)));
}

void PresetFlow::update(const std::function<void(Database&)>& change, const QString& outcome) {
    // While sessions are being switched, a change would land in the wrong one.
    if (!m_selection.probes() || (change && m_link.busy(Channel::Session))) {
        return;
    }
    // A later request on the channel would replace a change, so that is a write of its own.
    const auto changed = std::make_shared<bool>(false);
    if (change) {
        m_link.write([change, changed](Workbench& workbench) {
            change(workbench.database());
            *changed = true;
        });
    }
    const auto work = [this, changed, outcome, shown = m_selection.probes()->id](
                          Workbench& workbench, const Progress& /*progress*/,
                          const WorkerLink::Post& post) {
        std::vector<SteeringPreset> presets = listPresets(workbench.database());
        std::erase_if(presets, [=](const auto& preset) { return preset.probeRun != shown; });
        post([this, presets, outcome, succeeded = *changed] {
            m_presets = presets;
            if (succeeded) {
                emit done(outcome);
            }
        });
    };
    m_link.request(Channel::Presets, Urgency::Immediate, work);
}

} // namespace headway
