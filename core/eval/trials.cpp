#include "core/eval/trials.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/model/language_model.h"
#include "core/steer/answer_writer.h"
#include "core/steer/decoding.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace headway {
namespace {

/// Enough rows for fast products; more would only hold more keys and values.
constexpr std::size_t answersAtOnce = 96;

struct OpenAnswer {
    std::size_t trial;
    Slot last;
    AnswerWriter writer;
};

OpenAnswer open(TokenTree& tree, const Framing& framing, const std::vector<Trial>& trials,
                std::size_t index, int maxTokens) {
    const Prompt prompt = framing.prompt(*trials[index].question);
    const auto end = std::ssize(prompt.ids) - 1;
    const std::int64_t shiftFrom = framing.positions == Positions::All ? 0 : end;
    return {index, tree.add({prompt.ids, trials[index].shift, shiftFrom}, end).back(),
            AnswerWriter(*framing.model, prompt, maxTokens)};
}

std::string plainText(const Answer& answer, Positions positions) {
    const std::string whole = answer.text();
    std::string_view text = whole;
    if (const auto cue = text.find("A:");
        positions == Positions::Reference && cue != std::string_view::npos) {
        text.remove_prefix(cue + 2);
    }
    return std::string(trimmed(text));
}

} // namespace

void scoreChoices(const Framing& framing, const std::vector<Trial>& trials,
                  const std::function<void(std::size_t, std::vector<float>)>& onScored,
                  const std::string& stage, const Progress& progress) {
    const Question* encoded = nullptr;
    std::vector<Continuation> texts;
    const auto makeGroup = [&](std::size_t index) {
        if (std::exchange(encoded, trials[index].question) != trials[index].question) {
            texts = framing.choices(*encoded);
        }
        for (Continuation& text : texts) {
            text.shift = trials[index].shift;
        }
        return texts;
    };
    const auto check = [&](std::size_t index, std::vector<float> scores) {
        if (!std::ranges::all_of(scores, [](float score) { return std::isfinite(score); })) {
            throw Error(nameOf(*trials[index].question) + " got a score that is not finite.",
                        "Lower α, use float32, and check that the weights are not damaged.");
        }
        onScored(index, std::move(scores));
    };
    scoreContinuations(framing.model->decoder, trials.size(), makeGroup, check, stage, progress);
}

void writeAnswers(const Framing& framing, const std::vector<Trial>& trials, int maxTokens,
                  const std::function<void(std::size_t, std::string)>& onWritten,
                  const std::string& stage, const Progress& progress) {
    TokenTree tree;
    std::vector<OpenAnswer> answers;
    std::size_t started = 0;
    for (std::int64_t done = 0; done < std::ssize(trials);) {
        // A new answer takes the place of each that has ended.
        while (started < trials.size() && answers.size() < answersAtOnce &&
               (answers.empty() || !tree.full())) {
            answers.push_back(open(tree, framing, trials, started++, maxTokens));
        }
        for (const OpenAnswer& answer : answers) {
            tree.queued(answer.last).readLogits = true;
        }
        const Readings readings =
            tree.run(framing.model->decoder, progress, {stage, done, std::ssize(trials)});

        for (OpenAnswer& answer : answers) {
            const TokenId id = chooseToken(readings.logits(answer.last), {}, 0);
            answer.writer.append(id, 0, 0);
            if (answer.writer.answer().running()) {
                answer.last = tree.append(answer.last, id, trials[answer.trial].shift);
            } else {
                tree.release(answer.last);
                onWritten(answer.trial, plainText(answer.writer.answer(), framing.positions));
                ++done;
            }
        }
        std::erase_if(answers,
                      [](const OpenAnswer& answer) { return !answer.writer.answer().running(); });
    }
}

} // namespace headway
