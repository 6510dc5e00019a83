#pragma once

#include "core/base/format.h"
#include "sessions/generating.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Whether there is a prompt, and a probed decoder to ask.
inline bool canAnswer(const WorkerLink& link, const Selection& selection) {
    return selection.probes() && !selection.probes()->ofEncoder &&
           !trimmed(selection.view().prompt).empty() && !link.busy(Channel::Session);
}

/// What the controls ask for. Needs canAnswer().
inline GenerateRequest answerRequest(const Selection& selection) {
    const ViewState& view = selection.view();
    return {selection.probedModel(), selection.probes()->id, view.prompt, view.form,
            view.decoding,           view.steering,          view.chat,   view.history};
}

/// A moving slider replaces the answer many times a second. Loading and σ are a job of their own,
/// so that they are not thrown away each time.
inline void prepareToAnswer(WorkerLink& link, const GenerateRequest& request) {
    if (!link.busy(Channel::Prepare)) {
        link.request(
            Channel::Prepare, Urgency::Interactive,
            [request](Workbench& workbench, const Progress& progress, const auto& /*post*/) {
                prepareToGenerate(workbench, request, progress);
            });
    }
}

/// Drops the answer that is being written, and the preparing for it.
inline void cancelAnswer(WorkerLink& link) {
    link.cancel(Channel::Prepare);
    link.cancel(Channel::Answer);
}

} // namespace headway
