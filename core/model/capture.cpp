#include "core/model/capture.h"

#include "core/base/error.h"
#include "core/model/site_grid.h"
#include "core/model/token_tree.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace headway {
namespace {

void requireFinite(std::span<const float> heads) {
    if (!std::all_of(heads.begin(), heads.end(), [](float x) { return std::isfinite(x); })) {
        throw Error("The model produced activations that are not finite.",
                    "Use float32, and check that the weights are not damaged.");
    }
}

void append(Array& whole, const Array& part) {
    const std::int64_t rows = whole.shape.empty() ? 0 : whole.shape[0];
    whole.shape = part.shape;
    whole.shape[0] += rows;
    whole.values.insert(whole.values.end(), part.values.begin(), part.values.end());
}

/// What was read of the text that a TokenTree keeps from its last run, and does not run again.
struct HeldText {
    std::span<const TokenId> ids;
    std::map<std::int64_t, std::vector<float>> heads; ///< By position.

    /// The first of the text's read positions that this cannot serve; its last at the latest.
    std::int64_t firstMissing(const PooledText& text) const {
        const std::int64_t shared = std::ranges::mismatch(ids, text.ids).in1 - ids.begin();
        return *std::find_if(text.read.begin(), text.read.end() - 1,
                             [&](std::int64_t t) { return t >= shared || !heads.contains(t); });
    }
};

struct QueuedText {
    std::vector<Slot> slots;
    std::int64_t readFrom = 0; ///< Earlier positions come from the held text.
};

} // namespace

Array capturePooled(const Decoder& decoder, const std::vector<PooledText>& texts,
                    const std::string& stage, const Progress& progress) {
    const HeadGrid& grid = decoder.spec().grid;
    Activations activations = Array::zeros({grid.count(), std::ssize(texts), grid.width});
    capturePooled(decoder, texts, activations, stage, progress);
    return std::move(activations).whole();
}

void capturePooled(const Decoder& decoder, const std::vector<PooledText>& texts,
                   Activations& activations, const std::string& stage, const Progress& progress,
                   Site site) {
    const HeadGrid grid = gridAt(site, decoder.spec());
    const auto wanted = site == Site::Heads ? &PassToken::readHeads : &PassToken::readResidual;
    const auto read = site == Site::Heads ? &Readings::heads : &Readings::residual;
    // In this order, texts that start alike follow each other.
    std::vector<std::int64_t> order(texts.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(),
              [&](auto a, auto b) { return texts[a].ids < texts[b].ids; });

    TokenTree tree;
    HeldText held;
    for (std::int64_t done = 0; done < std::ssize(order);) {
        std::vector<QueuedText> batch;
        for (auto next = done; next < std::ssize(order) && !tree.full(); ++next) {
            const PooledText& text = texts[order[next]];
            const std::int64_t from = held.firstMissing(text);
            batch.push_back({tree.add({text.ids}, from), from});
            for (const std::int64_t t : text.read) {
                if (t >= from) {
                    tree.queued(batch.back().slots[t]).*wanted = true;
                }
            }
        }
        const Readings readings = tree.run(decoder, progress, {stage, done, std::ssize(order)});
        HeldText last;
        for (const QueuedText& queued : batch) {
            const PooledText& text = texts[order[done]];
            std::vector<float> mean(grid.count() * grid.width);
            for (const std::int64_t t : text.read) {
                const std::span<const float> heads = t < queued.readFrom
                                                         ? std::span<const float>(held.heads.at(t))
                                                         : (readings.*read)(queued.slots[t]);
                std::transform(heads.begin(), heads.end(), mean.begin(), mean.begin(),
                               std::plus<>());
                if (&queued == &batch.back()) {
                    last.ids = text.ids;
                    last.heads[t].assign(heads.begin(), heads.end());
                }
            }
            for (float& value : mean) {
                value /= static_cast<float>(text.read.size());
            }
            requireFinite(mean);
            activations.setRow(order[done++], mean);
            tree.release(queued.slots.back());
        }
        held = std::move(last);
    }
}

Array captureLastTokens(const Decoder& decoder, const std::vector<TokenIds>& texts,
                        const std::string& stage, const Progress& progress) {
    std::vector<PooledText> pooled;
    pooled.reserve(texts.size());
    for (const TokenIds& ids : texts) {
        pooled.push_back({ids, {std::ssize(ids) - 1}});
    }
    return capturePooled(decoder, pooled, stage, progress);
}

PassResult captureText(const Decoder& decoder, const TokenIds& text, const Array* shift,
                       std::int64_t shiftFrom, const Progress& progress) {
    PassResult whole;
    KvCache cache;
    Slot slot = noSlot;
    const auto total = std::ssize(text);
    for (std::int64_t start = 0; start < total; start += tokensPerPass) {
        progress.step({"Reading the text", start, total});
        std::vector<PassToken> tokens;
        for (std::int64_t t = start; t < std::min(start + tokensPerPass, total); ++t) {
            slot = cache.add(slot);
            tokens.push_back({.id = text[t],
                              .slot = slot,
                              .shift = t >= shiftFrom ? shift : nullptr,
                              .readHeads = true,
                              .readLogits = true});
        }
        const PassResult part = decoder.forward(cache, tokens);
        append(whole.heads, part.heads);
        append(whole.logits, part.logits);
    }
    return whole;
}

} // namespace headway
