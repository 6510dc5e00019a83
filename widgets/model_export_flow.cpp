#include "widgets/model_export_flow.h"

#include "core/base/format.h"
#include "core/export/baked_settings.h"
#include "sessions/model_exports.h"
#include "widgets/qt_text.h"

namespace headway {

ModelExportFlow::ModelExportFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {}

void ModelExportFlow::exportModel(const Path& folder, bool mayCutContext) {
    start(Kind::Model, folder, mayCutContext);
}

void ModelExportFlow::exportControlVector(const Path& file) {
    start(Kind::ControlVector, file, false);
}

void ModelExportFlow::start(Kind kind, const Path& out, bool mayCutContext) {
    if (m_link.busy(Channel::Export)) {
        emit done(tr("Another export is under way. Wait for it to end, or cancel it."));
        return;
    }
    const SteeringExport request{.probes = m_selection.probes(),
                                 .model = m_selection.probedModel(),
                                 .steering = m_selection.view().steering,
                                 .seed = m_selection.view().decoding.seed,
                                 .out = out,
                                 .mayCutContext = mayCutContext};
    const auto work = [this, kind, request](Workbench& workbench, const Progress& progress,
                                            const WorkerLink::Post& post) {
        try {
            const ExportRecord record =
                kind == Kind::Model ? headway::exportModel(workbench, request, progress)
                                    : headway::exportControlVector(workbench, request, progress);
            progress.warn(concat(describe(record.fidelity), " ", join(record.notes, " ")));
            post([this, path = request.out] { emit done(tr("Exported %1").arg(qt(path))); });
        } catch (const SlidingWindowError& error) {
            post([this, path = request.out, cause = error.cause()] {
                emit needsShorterContext(qt(path), qt(cause));
            });
        }
    };
    // Inside another job, that job's model would stay in memory beside the export.
    m_link.request(Channel::Export, Urgency::Background, work);
}

} // namespace headway
