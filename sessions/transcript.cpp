#include "sessions/transcript.h"

#include "core/base/format.h"
#include "core/steer/added_concepts.h"

#include <algorithm>

namespace headway {
namespace {

/// Whether the pass that chose the steered answer's token number `step` was shifted.
bool shiftedAt(const GenerationRun& run, int step) {
    bool shifted = run.steeredPrompt.back().steered;
    for (const auto& [position, steering] : run.changes) {
        if (position > 0 && position <= step) {
            const bool main = run.request.probeRun && steering.alpha != 0 &&
                              (steering.topK != 0 || !steering.picked.empty());
            const auto pushes = [](const AddedConcept& added) {
                return added.alpha != 0 && added.topK != 0;
            };
            shifted =
                (steering.enabled && main) || std::ranges::any_of(activeConcepts(steering), pushes);
        }
    }
    return shifted;
}

} // namespace

std::vector<Turn> historyAfter(const GenerationRun& run) {
    std::vector<Turn> history = run.request.history;
    history.push_back(
        {run.request.prompt, run.answers.baseline.text(), run.answers.steered.text()});
    return history;
}

FedTokens tokensOf(const GenerationRun& run, Side side) {
    const bool steered = side == Side::Steered;
    FedTokens tokens = steered ? run.steeredPrompt : run.baselinePrompt;
    if (tokens.empty()) {
        return tokens;
    }
    const Answer& answer = steered ? run.answers.steered : run.answers.baseline;
    for (int index = 0; index < std::ssize(answer.tokens); ++index) {
        const bool fed =
            index + 1 < std::ssize(answer.tokens) || answer.stop == StopReason::NextQuestion;
        tokens.push_back({.id = answer.tokens[index].id,
                          .text = answer.tokens[index].text,
                          .steered = steered && fed && shiftedAt(run, index + 1)});
    }
    return tokens;
}

std::string describeSteering(const GenerationRun& run, const ProbeRunPtr& probes) {
    const Steering& steering = run.lastSteering();
    if (run.request.probeRun && probes) {
        return describe(steering, probes->result);
    }
    const std::size_t count = activeConcepts(steering).size();
    return steering.enabled ? concat(count, count == 1 ? " concept" : " concepts") : "off";
}

void startConversation(ViewState& view, const ProbeRun& run) {
    view.history.clear();
    if (run.request.form != PromptTemplate::Qa) {
        view.form = run.request.form;
    }
    if (run.request.form == PromptTemplate::Chat) {
        view.chat = run.request.chat;
    }
}

} // namespace headway
