#include "widgets/answer_flow.h"

#include "widgets/answer_request.h"
#include "widgets/pace.h"

namespace headway {
namespace {

/// Whether the newest steered token is the first under its steering, which the user waits for.
bool showsNewSteering(const GenerationRun& run) {
    const int first = run.changes.empty() ? 0 : run.changes.back().position;
    return run.answers.steered.running() && std::ssize(run.answers.steered.tokens) == first + 1;
}

/// Showing this would blank the steered answer for one step, and hold up its first token.
bool onlyRestarts(const GenerationRun& run) {
    return run.answers.steered.tokens.empty() && !run.answers.baseline.tokens.empty();
}

} // namespace

AnswerFlow::AnswerFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {
    connect(&selection, &Selection::edited, this, &AnswerFlow::follow);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Answer) {
            m_streaming = false;
            abandon();
        }
    });
}

void AnswerFlow::ask() {
    if (!canAnswer(m_link, m_selection)) {
        return;
    }
    const GenerateRequest request = answerRequest(m_selection);
    prepareToAnswer(m_link, request);

    m_control = std::make_shared<AnswerControl>();
    m_streaming = false;
    const auto work = [this, request, control = m_control](Workbench& workbench,
                                                           const Progress& progress,
                                                           const WorkerLink::Post& post) {
        Pace pace;
        const auto stream = [&](const GenerationRun& partial) {
            if (!onlyRestarts(partial) && pace.admits(showsNewSteering(partial))) {
                post([this, partial] {
                    m_streaming = true;
                    m_selection.setGeneration(partial);
                });
            }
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
        cancelAnswer(m_link);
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
    if (sameSetup && view.steerMidAnswer && streaming() && !m_control->stopped() &&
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
