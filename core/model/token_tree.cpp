#include "core/model/token_tree.h"

#include <algorithm>

namespace headway {

void Readings::add(std::span<const PassToken> tokens, PassResult result) {
    const PassResult& kept =
        *m_results.emplace_back(std::make_unique<PassResult>(std::move(result)));
    std::int64_t headRow = 0;
    std::int64_t residualRow = 0;
    std::int64_t logitRow = 0;
    std::int64_t hiddenRow = 0;
    std::size_t target = 0;
    for (const PassToken& token : tokens) {
        if (token.readHeads) {
            m_heads[token.slot] = kept.heads.row(headRow++);
        }
        if (token.readResidual) {
            m_residual[token.slot] = kept.residual.row(residualRow++);
        }
        if (token.readLogits) {
            m_logits[token.slot] = kept.logits.row(logitRow++);
        }
        if (token.readHidden) {
            m_hidden[token.slot] = kept.hidden.row(hiddenRow++);
        }
        for (const TokenId next : token.targets) {
            m_next[{token.slot, next}] = kept.logProbabilities[target++];
        }
    }
}

Slot TokenTree::child(Slot parent, TokenId id, const Array* shift, bool mustBeQueued) {
    for (const Slot slot : childrenOf(parent)) {
        const Node& node = m_nodes[slot];
        if (node.id == id && node.shift == shift && (!mustBeQueued || node.place >= 0)) {
            return slot;
        }
    }
    const Slot slot = m_cache.add(parent);
    m_nodes.resize(m_cache.extent());
    m_nodes[slot] = {id, shift, std::ssize(m_queue)};
    childrenOf(parent).push_back(slot);
    m_queue.push_back({.id = id, .slot = slot, .shift = shift});
    return slot;
}

std::vector<Slot> TokenTree::add(const ShiftedText& text, std::int64_t readFrom) {
    std::vector<Slot> slots;
    slots.reserve(text.ids.size());
    for (std::int64_t t = 0; t < std::ssize(text.ids); ++t) {
        slots.push_back(child(t == 0 ? noSlot : slots.back(), text.ids[t],
                              t >= text.shiftFrom ? text.shift : nullptr, t >= readFrom));
    }
    m_nodes[slots.back()].texts += 2;
    m_recent.push_back(slots.back());
    return slots;
}

Slot TokenTree::append(Slot last, TokenId id, const Array* shift) {
    const Slot slot = child(last, id, shift, true);
    --m_nodes[last].texts;
    ++m_nodes[slot].texts;
    return slot;
}

void TokenTree::release(Slot last) {
    --m_nodes[last].texts;
    for (Slot slot = last;
         slot != noSlot && m_nodes[slot].texts == 0 && m_nodes[slot].children.empty();
         slot = m_cache.parent(slot)) {
        std::erase(childrenOf(m_cache.parent(slot)), slot);
        m_cache.release(slot);
    }
}

Readings TokenTree::run(const Decoder& decoder, const Progress& progress,
                        const ProgressStep& step) {
    Readings readings;
    // Equal passes, since a short last one would cost as much memory traffic as a full one.
    const auto total = std::ssize(m_queue);
    const std::int64_t passes =
        std::max<std::int64_t>(1, (total + tokensPerPass / 2) / tokensPerPass);
    const std::int64_t size = (total + passes - 1) / passes;
    for (std::int64_t start = 0; start < total; start += size) {
        progress.step(step);
        const auto tokens = std::span(m_queue).subspan(start, std::min(size, total - start));
        readings.add(tokens, decoder.forward(m_cache, tokens));
    }
    for (const PassToken& token : m_queue) {
        m_nodes[token.slot].place = -1;
    }
    m_queue.clear();
    if (m_recent.size() > 1) {
        std::for_each(m_recent.begin(), m_recent.end() - 1, [this](Slot slot) { release(slot); });
        m_recent = {m_recent.back()};
    }
    return readings;
}

} // namespace headway
