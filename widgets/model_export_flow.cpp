#include "widgets/model_export_flow.h"

#include "core/base/format.h"
#include "sessions/model_exports.h"
#include "widgets/qt_text.h"

namespace headway {

ModelExportFlow::ModelExportFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {}

void ModelExportFlow::exportModel(const Path& folder) {
    start(Kind::Model, folder);
}

void ModelExportFlow::exportControlVector(const Path& file) {
    start(Kind::ControlVector, file);
}

void ModelExportFlow::start(Kind kind, const Path& out) {
    if (m_link.busy(Channel::Export)) {
        emit done(tr("Another export is under way. Wait for it to end, or cancel it."));
        return;
    }
    const SteeringExport request{.probes = m_selection.probes(),
                                 .model = m_selection.probedModel(),
                                 .steering = m_selection.view().steering,
                                 .seed = m_selection.view().decoding.seed,
                                 .out = out};
    const auto work = [this, kind, request](Workbench& workbench, const Progress& progress,
                                            const WorkerLink::Post& post) {
        const ExportRecord record =
            kind == Kind::Model ? headway::exportModel(workbench, request, progress)
                                : headway::exportControlVector(workbench, request, progress);
        progress.warn(join(record.notes, " "));
        post([this, path = request.out, error = describe(record.fidelity)] {
            emit done(tr("Exported %1. %2").arg(qt(path), qt(error)));
        });
    };
    // Inside another job, that job's model would stay in memory beside the export.
    m_link.request(Channel::Export, Urgency::Background, work);
}

} // namespace headway
