#include "core/steer/answer.h"

namespace headway {

std::string Answer::text() const {
    std::string whole;
    for (const AnswerToken& token : tokens) {
        whole += token.text;
    }
    return whole;
}

TokenIds Answer::ids() const {
    TokenIds all;
    for (const AnswerToken& token : tokens) {
        all.push_back(token.id);
    }
    return all;
}

void Answers::cancel() {
    for (Answer* answer : {&baseline, &steered}) {
        answer->stop = answer->running() ? StopReason::Cancelled : answer->stop;
    }
}

std::optional<std::size_t> Answers::firstDifference() const {
    const std::size_t shared = std::min(baseline.tokens.size(), steered.tokens.size());
    for (std::size_t i = 0; i < shared; ++i) {
        if (baseline.tokens[i].id != steered.tokens[i].id) {
            return i;
        }
    }
    // One side went on where the other began a new question.
    const Answer& shorter = baseline.tokens.size() == shared ? baseline : steered;
    const Answer& longer = baseline.tokens.size() == shared ? steered : baseline;
    const bool parted =
        shorter.stop == StopReason::NextQuestion && longer.tokens.size() > shorter.tokens.size();
    return parted ? std::optional(shared) : std::nullopt;
}

double Answers::meanKl() const {
    double sum = 0;
    for (const AnswerToken& token : steered.tokens) {
        sum += token.kl;
    }
    return steered.tokens.empty() ? 0 : sum / static_cast<double>(steered.tokens.size());
}

} // namespace headway
