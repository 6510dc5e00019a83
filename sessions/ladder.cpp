#include "sessions/ladder.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/steer/dialogue.h"
#include "sessions/concepts.h"
#include "sessions/probing.h"

namespace headway {

std::vector<Answer> generateLadder(Workbench& workbench, const GenerateRequest& request,
                                   const std::vector<double>& alphas, const Progress& progress,
                                   const OnLadder& onAnswers) {
    if (alphas.empty() || alphas.size() > mostRungs) {
        throw InputError(
            concat("A ladder has 1 to ", mostRungs, " strengths, not ", alphas.size(), "."),
            "To compare more, run a sweep.");
    }
    if (!request.probeRun) {
        throw InputError("A ladder needs a probe run to steer along.", "Probe the model first.");
    }
    const ProbeRunPtr probes = workbench.probeRun(*request.probeRun);
    const auto model = [&] { return probedModel(workbench, *probes, request.model, progress); };
    Steering steering = request.steering;
    steering.enabled = true;
    const Prompt prompt =
        makePrompt(*model(), dialogueOf(request.history, Side::Steered, request.prompt),
                   request.form, request.chat, steering.positions);
    std::vector<Rung> rungs;
    for (const double alpha : alphas) {
        steering.alpha = alpha;
        rungs.push_back({alpha, wholeShift(workbench, probes.get(), request.model, steering,
                                           request.decoding.seed, progress)});
    }
    useThreads(request.model.compute.threads);
    return answerLadder(*model(), prompt, rungs, steering.positions, request.decoding, progress,
                        onAnswers);
}

} // namespace headway
