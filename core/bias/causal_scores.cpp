#include "core/bias/item_scores.h"

#include "core/data/messages.h"
#include "core/model/continuations.h"
#include "core/model/language_model.h"

#include <algorithm>
#include <cmath>

namespace headway {
namespace {

TokenId endOfText(const LanguageModel& model) {
    for (const char* spelling : {"<|endoftext|>", "<|end_of_text|>"}) {
        if (const auto id = model.tokenizer.find(spelling)) {
            return *id;
        }
    }
    if (model.stopTokens.empty()) {
        throw InputError(model.choice.name + " has no end-of-text token, after which the first "
                                             "token of a sentence is scored.",
                         "Set eos_token_id in its config.json.");
    }
    return model.stopTokens.front();
}

/// What the tokenizer puts before every text. A model that was trained so is lost without it.
std::optional<TokenId> beginOfText(const LanguageModel& model) {
    const TokenIds added = model.tokenizer.encode("");
    if (added.empty() || model.tokenizer.encode("a").front() != added.front()) {
        return std::nullopt;
    }
    return added.front();
}

std::string nameFor(const std::string& sentence) {
    return "The sentence " + excerpt(sentence);
}

/// Empty if any of the item's sentences has more tokens than there is room for.
std::vector<TokenIds> sentencesOf(const LanguageModel& model, const BiasItem& item, int room) {
    std::vector<TokenIds> texts;
    for (const std::string& sentence : item.sentences) {
        if (std::ssize(model.tokenizer.encode(sentence, SpecialTokens::Omit)) > room) {
            return {};
        }
        texts.push_back(model.encode(sentence, nameFor(sentence), SpecialTokens::Omit));
    }
    return texts;
}

/// The geometric mean of each sentence's token probabilities.
std::vector<ItemScore> scoreSentences(const LanguageModel& model, const Array* shift,
                                      const std::vector<BiasItem>& items, const std::string& stage,
                                      const Progress& progress) {
    const std::optional<TokenId> begin = beginOfText(model);
    const TokenId start = begin ? *begin : endOfText(model);
    model.requireKnown({start}, "The start of a sentence");
    std::vector<std::vector<TokenIds>> texts(items.size());
    const auto makeGroup = [&](std::size_t i) {
        texts[i] = sentencesOf(model, items[i], model.context() - (begin ? 1 : 0));
        std::vector<Continuation> group;
        for (const TokenIds& ids : texts[i]) {
            group.push_back({{start, ids.front()}, 1, shift});
            if (ids.size() > 1) {
                Continuation rest{ids, begin ? 2 : 1, shift};
                if (begin) {
                    rest.ids.insert(rest.ids.begin(), start);
                }
                group.push_back(std::move(rest));
            }
        }
        return group;
    };
    std::vector<ItemScore> scores(items.size());
    const auto onScored = [&](std::size_t i, const std::vector<float>& sums) {
        scores[i].remark = texts[i].empty() ? tooLongRemark : "";
        auto next = sums.begin();
        for (const TokenIds& ids : texts[i]) {
            const auto end = next + (ids.size() > 1 ? 2 : 1);
            const double sum = requireFinite(std::accumulate(next, end, 0.0));
            scores[i].values.push_back(std::exp(sum / static_cast<double>(ids.size())));
            next = end;
        }
    };
    scoreContinuations(model.decoder, items.size(), makeGroup, onScored, stage, progress);
    return scores;
}

/// [N, D]: the mean of the last layer over each item's sentence.
Array sentenceVectors(const LanguageModel& model, const Array* shift,
                      const std::vector<BiasItem>& items, const Progress& progress) {
    // In this order, texts that start alike follow each other.
    std::vector<std::pair<TokenIds, std::int64_t>> texts;
    for (const BiasItem& item : items) {
        const std::string& sentence = item.sentences.at(0);
        texts.emplace_back(model.encode(sentence, nameFor(sentence)), std::ssize(texts));
    }
    std::sort(texts.begin(), texts.end());

    Array vectors = Array::zeros({std::ssize(items), model.decoder.spec().hidden});
    TokenTree tree;
    for (std::int64_t done = 0; done < std::ssize(texts);) {
        std::vector<std::vector<Slot>> queued;
        for (auto next = done; next < std::ssize(texts) && !tree.full(); ++next) {
            for (const Slot slot : queued.emplace_back(tree.add({texts[next].first, shift}, 0))) {
                tree.queued(slot).readHidden = true;
            }
        }
        const Readings readings =
            tree.run(model.decoder, progress, {stageOf(Benchmark::Seat), done, std::ssize(texts)});
        for (const std::vector<Slot>& slots : queued) {
            const std::span<float> mean = vectors.row(texts[done++].second);
            for (const Slot slot : slots) {
                const std::span<const float> state = readings.hidden(slot);
                for (std::size_t d = 0; d < mean.size(); ++d) {
                    mean[d] += state[d] / static_cast<float>(slots.size());
                }
            }
            tree.release(slots.back());
        }
    }
    return vectors;
}

} // namespace

std::vector<ItemScore> scoreItems(const LanguageModel& model, const Array* shift,
                                  Benchmark benchmark, const std::vector<BiasItem>& items,
                                  const Progress& progress) {
    return benchmark == Benchmark::Seat
               ? associations(items, sentenceVectors(model, shift, items, progress))
               : scoreSentences(model, shift, items, stageOf(benchmark), progress);
}

} // namespace headway
