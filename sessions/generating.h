#pragma once

#include "sessions/workbench.h"

#include <functional>
#include <mutex>
#include <optional>

namespace headway {

/// Lets another thread steer or stop an answer while it is being written.
class AnswerControl {
public:
    /// Takes effect from the next token. The direction and the positions stay those of the request.
    void steer(const Steering& steering);
    /// Ends both answers, which are recorded as far as they got.
    void stop();

    std::optional<Steering> takeSteering();
    bool stopped() const;

private:
    mutable std::mutex m_mutex;
    std::optional<Steering> m_steering;
    bool m_stopped = false;
};

struct AnswerHooks {
    /// Called before each step, on the job's thread.
    std::function<void(const GenerationRun&)> onAnswers;
    std::shared_ptr<AnswerControl> control;
};

/// Does the slow part of generate() that later requests share: loads the model and measures σ.
void prepareToGenerate(Workbench& workbench, const GenerateRequest& request,
                       const Progress& progress);

/// Writes the baseline and steered answers, and records them. If only the steering differs from the
/// last request's, the baseline is kept. Answers that a newer request replaced, and requests that
/// were refused, leave no run behind.
GenerationRun generate(Workbench& workbench, const GenerateRequest& request,
                       const Progress& progress, const AnswerHooks& hooks = {});

} // namespace headway
