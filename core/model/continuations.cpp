#include "core/model/continuations.h"

#include "core/base/error.h"
#include "core/model/language_model.h"

#include <algorithm>

namespace headway {
namespace {

struct QueuedText {
    Continuation text;
    std::vector<Slot> slots;

    float score(const Readings& readings) const {
        double sum = 0;
        for (std::int64_t t = text.first; t < std::ssize(text.ids); ++t) {
            sum += readings.logProbability(slots[t - 1], text.ids[t]);
        }
        return static_cast<float>(sum);
    }
};

} // namespace

std::vector<Continuation> encodeContinuations(const LanguageModel& model,
                                              const std::string& context,
                                              const std::vector<std::string>& endings,
                                              const std::string& what) {
    const TokenIds start = model.encode(context, what);
    std::vector<Continuation> texts;
    for (const std::string& ending : endings) {
        TokenIds ids = model.encode(context + ending, what);
        const std::int64_t first = std::ranges::mismatch(ids, start).in1 - ids.begin();
        if (first == 0 || first == std::ssize(ids)) {
            throw InputError(what + " has an ending with no tokens of its own to score.",
                             "Remove that answer, or give it some text.");
        }
        texts.push_back({std::move(ids), first});
    }
    return texts;
}

std::vector<Slot> queueContinuation(TokenTree& tree, const Continuation& text) {
    const auto fed = std::span(text.ids).first(text.ids.size() - 1);
    std::vector<Slot> slots = tree.add({fed, text.shift, text.shiftFrom}, text.first - 1);
    for (std::int64_t t = text.first; t < std::ssize(text.ids); ++t) {
        tree.queued(slots[t - 1]).targets.push_back(text.ids[t]);
    }
    return slots;
}

void scoreContinuations(const Decoder& decoder, std::size_t count,
                        const std::function<std::vector<Continuation>(std::size_t)>& makeGroup,
                        const std::function<void(std::size_t, std::vector<float>)>& onScored,
                        const std::string& stage, const Progress& progress) {
    TokenTree tree;
    for (std::size_t done = 0; done < count;) {
        std::vector<std::vector<QueuedText>> groups;
        while (done + groups.size() < count && !tree.full()) {
            std::vector<QueuedText> group;
            for (Continuation& text : makeGroup(done + groups.size())) {
                std::vector<Slot> slots = queueContinuation(tree, text);
                group.push_back({std::move(text), std::move(slots)});
            }
            groups.push_back(std::move(group));
        }
        const Readings readings =
            tree.run(decoder, progress,
                     {stage, static_cast<std::int64_t>(done), static_cast<std::int64_t>(count)});
        for (const std::vector<QueuedText>& group : groups) {
            std::vector<float> scores;
            for (const QueuedText& text : group) {
                scores.push_back(text.score(readings));
                tree.release(text.slots.back());
            }
            onScored(done++, std::move(scores));
        }
    }
}

} // namespace headway
