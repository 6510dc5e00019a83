#include "core/model/head_changes.h"

#include "core/model/attention_torch.h"
#include "core/model/decoder_weights_torch.h"

#include <c10/core/InferenceMode.h>

#include <numeric>

namespace headway {
namespace {

/// Bounds the cache where the contexts are much longer than what follows them.
constexpr std::int64_t mostTokensHeld = 4 * tokensPerPass;

std::int64_t scoredTokens(const Continuation& text) {
    return std::ssize(text.ids) - text.first;
}

std::vector<std::span<const Continuation>> batchesOf(std::span<const Continuation> texts) {
    std::vector<std::span<const Continuation>> batches;
    while (!texts.empty()) {
        std::size_t count = 0;
        for (std::int64_t scored = 0, held = 0;
             count < texts.size() && scored < tokensPerPass && held < mostTokensHeld; ++count) {
            scored += scoredTokens(texts[count]);
            held += std::ssize(texts[count].ids);
        }
        batches.push_back(texts.first(count));
        texts = texts.subspan(count);
    }
    return batches;
}

/// The tokens that predict some texts' continuations, with each layer's unchanged state.
class Batch {
public:
    Batch(const Decoder& decoder, std::span<const Continuation> texts)
        : m_spec(decoder.spec()), m_weights(decoder.weights()), m_texts(texts) {
        std::vector<PassToken> contexts;
        std::vector<std::int64_t> ids;
        std::vector<std::int64_t> slots;
        for (const Continuation& text : texts) {
            Slot slot = noSlot;
            for (std::int64_t t = 0; t + 1 < std::ssize(text.ids); ++t) {
                slot = m_cache.add(slot);
                if (t + 1 < text.first) {
                    contexts.push_back({.id = text.ids[t], .slot = slot});
                } else {
                    ids.push_back(text.ids[t]);
                    slots.push_back(slot);
                    m_targets.push_back({text.ids[t + 1]});
                }
            }
        }
        for (std::span<const PassToken> rest = contexts; !rest.empty();) {
            const auto pass = rest.first(std::min<std::size_t>(rest.size(), tokensPerPass));
            decoder.forward(m_cache, pass);
            rest = rest.subspan(pass.size());
        }

        const c10::InferenceMode inference;
        m_attention.emplace(m_spec, m_cache, slots, m_weights.device);
        m_states.push_back(m_weights.embed(m_spec, ids, m_attention->positions()));
        for (int layer = 0; layer < m_spec.grid.layers; ++layer) {
            m_heads.push_back(attend(layer, m_states.back()));
            m_states.push_back(
                m_weights.finishBlock(m_spec, layer, m_states.back(), m_heads.back()));
        }
    }

    std::vector<float> scores() const {
        const c10::InferenceMode inference;
        return scoresFrom(m_spec.grid.layers, m_states.back());
    }

    std::vector<float> scores(Site site, const HeadChange& change) const {
        const c10::InferenceMode inference;
        const int layer = change.head.layer;
        const auto width = std::ssize(change.values);
        const at::Tensor changed =
            (site == Site::Heads ? m_heads[layer] : m_states[layer + 1]).clone();
        const at::Tensor own = changed.narrow(1, change.head.head * width, width);
        const Array values{{width}, change.values};
        (change.replaces ? own.zero_() : own).add_(viewOf(values).to(m_weights.device));
        return scoresFrom(layer + 1,
                          site == Site::Heads
                              ? m_weights.finishBlock(m_spec, layer, m_states[layer], changed)
                              : changed);
    }

private:
    /// It overwrites these tokens' keys and values in that layer, so no earlier change lingers.
    at::Tensor attend(int layer, const at::Tensor& x) const {
        return (*m_attention)(layer, m_weights.queriesKeysValues(m_spec, layer, x));
    }

    /// `x` is the input of that layer.
    std::vector<float> scoresFrom(int layer, at::Tensor x) const {
        for (; layer < m_spec.grid.layers; ++layer) {
            x = m_weights.finishBlock(m_spec, layer, x, attend(layer, x));
        }
        std::vector<const TokenIds*> targets(m_targets.size());
        std::ranges::transform(m_targets, targets.begin(),
                               [](const TokenIds& ids) { return &ids; });
        const Array tokens = toArray(m_weights.logProbabilities(m_spec, x, targets));
        std::vector<float> means;
        auto next = tokens.values.begin();
        for (const Continuation& text : m_texts) {
            const std::int64_t count = scoredTokens(text);
            means.push_back(static_cast<float>(std::accumulate(next, next + count, 0.0) /
                                               static_cast<double>(count)));
            next += count;
        }
        return means;
    }

    const ModelSpec& m_spec;
    const Decoder::Weights& m_weights;
    std::span<const Continuation> m_texts;
    KvCache m_cache;
    std::vector<TokenIds> m_targets;
    std::optional<TreeAttention> m_attention;
    std::vector<at::Tensor> m_states; ///< Each layer's input [N, D], and the last one's output.
    std::vector<at::Tensor> m_heads;  ///< Each layer's, [N, H·d].
};

} // namespace

Array scoresUnderChanges(const Decoder& decoder, const std::vector<Continuation>& texts, Site site,
                         const std::vector<HeadChange>& changes, const Progress& progress) {
    // A change costs the layers from its own up, and the output head about as much as a third of
    // all layers.
    const int layers = decoder.spec().grid.layers;
    const auto costOf = [=](const HeadChange& change) {
        return layers - change.head.layer + layers / 3;
    };
    ProgressStep step{"Changing each head alone"};
    for (const HeadChange& change : changes) {
        step.total += costOf(change) * std::ssize(texts);
    }

    Array scores = Array::zeros({1 + std::ssize(changes), std::ssize(texts)});
    for (const std::span<const Continuation> part : batchesOf(texts)) {
        const std::int64_t first = part.data() - texts.data();
        progress.step(step);
        const Batch batch(decoder, part);
        std::ranges::copy(batch.scores(), scores.row(0).begin() + first);
        for (std::int64_t i = 0; i < std::ssize(changes); ++i) {
            progress.step(step);
            std::ranges::copy(batch.scores(site, changes[i]), scores.row(1 + i).begin() + first);
            step.done += costOf(changes[i]) * std::ssize(part);
        }
    }
    return scores;
}

} // namespace headway
