#include "widgets/answer_flow.h"

#include "core/base/format.h"

namespace headway {

AnswerFlow::AnswerFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {
    connect(&selection, &Selection::edited, this, &AnswerFlow::follow);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Answer) {
            abandon();
        }
    });
}

void AnswerFlow::ask() {
    const ViewState& view = m_selection.view();
    const ProbeRunPtr& probes = m_selection.probes();
    if (!probes || probes->ofEncoder || trimmed(view.prompt).empty() ||
        m_link.busy(Channel::Session)) {
        return;
    }
    const GenerateRequest request{m_selection.probedModel(),
                                  probes->id,
                                  view.prompt,
                                  view.form,
                                  view.decoding,
                                  view.steering,
                                  view.chat,
                                  view.history};

    // A moving slider replaces the answer many times a second. Loading and σ are a job of their
    // own, so that they are not thrown away each time.
    if (!m_link.busy(Channel::Prepare)) {
        m_link.request(
            Channel::Prepare, Urgency::Interactive,
            [request](Workbench& workbench, const Progress& progress, const auto& /*post*/) {
                prepareToGenerate(workbench, request, progress);
            });
    }

    m_control = std::make_shared<AnswerControl>();
    m_streaming = false;
    const auto work = [this, request, control = m_control](Workbench& workbench,
                                                           const Progress& progress,
                                                           const WorkerLink::Post& post) {
        const auto stream = [&](const GenerationRun& partial) {
            post([this, partial] {
                m_streaming = true;
                m_selection.setGeneration(partial);
            });
        };
        post([this, run = generate(workbench, request, progress, {stream, control})] {
            finish(run);
        });
    };
    m_link.request(Channel::Answer, Urgency::Interactive, work);
}

void AnswerFlow::stop() {
    if (streaming()) {
        m_control->stop();
    } else {
        m_link.cancel(Channel::Prepare);
        m_link.cancel(Channel::Answer);
    }
}

void AnswerFlow::follow(const ViewState& before) {
    const ViewState& view = m_selection.view();
    const bool sameSetup = view.form == before.form && view.chat == before.chat &&
                           view.decoding == before.decoding &&
                           view.steering.direction == before.steering.direction &&
                           view.steering.positions == before.steering.positions;
    if (sameSetup && view.steering == before.steering) {
        return;
    }
    if (sameSetup && view.steerMidAnswer && streaming() &&
        m_selection.generation()->answers.steered.running()) {
        m_control->steer(view.steering);
    } else {
        ask();
    }
}

void AnswerFlow::finish(const GenerationRun& run) {
    m_selection.setGeneration(run);
    // A change that came too late for the last token must still be answered.
    const Steering wanted =
        m_selection.view().steering.resolvedFor(m_selection.probes()->result.grid);
    if (!m_control->stopped() && run.lastSteering() != wanted) {
        ask();
    }
}

void AnswerFlow::abandon() {
    if (m_selection.generation() && m_selection.generation()->answers.running()) {
        GenerationRun run = *m_selection.generation();
        run.answers.cancel();
        m_selection.setGeneration(run);
    }
}

} // namespace headway
