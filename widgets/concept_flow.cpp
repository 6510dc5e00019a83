#include "widgets/concept_flow.h"

#include "core/model/site_grid.h"
#include "sessions/concept_controls.h"
#include "sessions/importing.h"
#include "sessions/probing.h"
#include "widgets/qt_text.h"

namespace headway {

using Post = WorkerLink::Post;

ConceptFlow::ConceptFlow(WorkerLink& link, Selection& selection, QObject* parent)
    : QObject(parent), m_link(link), m_selection(selection) {
    connect(&selection, &Selection::loaded, this, &ConceptFlow::fetch);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Repeat) {
            fetch();
        }
    });
}

void ConceptFlow::fetch() {
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        post([this, all = listConcepts(workbench.database())] {
            m_concepts = all;
            emit listed();
        });
    };
    m_link.request(Channel::Concepts, Urgency::Immediate, work);
}

void ConceptFlow::show(RunId id) {
    if (m_link.busy(Channel::Session) || id == m_selection.probes()->id) {
        return;
    }
    const auto work = [this, id, view = m_selection.view(), last = m_selection.probes()](
                          Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        const Snapshot snapshot = snapshotOfConcept(workbench, view, id);
        rememberView(workbench, snapshot.view);
        const bool byHand = !view.steering.picked.empty() || !view.steering.adjusted.empty();
        post([this, snapshot, last, byHand] {
            m_link.cancel(Channel::Prepare);
            m_link.cancel(Channel::Answer);
            m_selection.load(snapshot);
            if (byHand) {
                emit warned(tr("%1 now steers its top K heads. Those that you picked or adjusted "
                               "apply only while it is on show.")
                                .arg(qt(last->conceptName())));
            }
        });
    };
    m_link.request(Channel::Show, Urgency::Immediate, work);
}

void ConceptFlow::importVector(const Path& file, bool anyModel) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    const VectorRequest request{m_selection.probedModel(), file.string(), "", anyModel};
    const auto work = [this, request, run = m_selection.probes()](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        probedModel(workbench, *run, request.model, progress);
        try {
            const ConceptRecord vector = headway::importVector(workbench, request, progress);
            post([this, vector, all = listConcepts(workbench.database())] {
                m_concepts = all;
                emit listed();
                emit imported(vector.run);
                const ProbeRunPtr shown = m_selection.probes();
                if (shown && shown->result.site != vector.site) {
                    emit warned(tr("%1 steers %2. Show or probe a concept there to switch it on.")
                                    .arg(qt(vector.name), qt(placeOf(vector.site))));
                } else if (shown && shown->modelFingerprint == vector.modelFingerprint) {
                    m_selection.edit(
                        [&](ViewState& view) { switchOn(view.steering, vector, shown->id); });
                }
            });
        } catch (const OtherModelError& error) {
            post([this, request, cause = error.cause()] {
                emit madeForAnotherModel(qt(request.file), qt(cause));
            });
        }
    };
    m_link.request(Channel::Import, Urgency::Interactive, work);
}

} // namespace headway
