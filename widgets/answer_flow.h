#pragma once

#include "sessions/generating.h"
#include "widgets/selection.h"
#include "widgets/worker_link.h"

namespace headway {

/// Keeps the answers in step with the controls.
class AnswerFlow : public QObject {
    Q_OBJECT
public:
    AnswerFlow(WorkerLink& link, Selection& selection);

    /// Answers the prompt as it stands. Does nothing without a prompt or a probe run.
    void ask();
    /// What was written so far is kept.
    void stop();

private:
    void follow(const ViewState& before);
    void finish(const GenerationRun& run);
    void abandon();
    /// Whether the running request has begun to write.
    bool streaming() const { return m_link.busy(Channel::Answer) && m_streaming; }

    WorkerLink& m_link;
    Selection& m_selection;
    std::shared_ptr<AnswerControl> m_control;
    bool m_streaming = false;
};

} // namespace headway
