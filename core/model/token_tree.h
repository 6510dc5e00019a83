#pragma once

#include "core/base/progress.h"
#include "core/model/decoder.h"

#include <map>
#include <span>

namespace headway {

/// Tokens with what is added to them from one position on. It owns neither.
struct ShiftedText {
    std::span<const TokenId> ids;
    const Array* shift = nullptr;
    std::int64_t shiftFrom = 0;
};

/// What the tokens of one TokenTree::run asked for.
class Readings {
public:
    std::span<const float> heads(Slot slot) const { return m_heads.at(slot); }
    std::span<const float> residual(Slot slot) const { return m_residual.at(slot); }
    std::span<const float> logits(Slot slot) const { return m_logits.at(slot); }
    std::span<const float> hidden(Slot slot) const { return m_hidden.at(slot); }
    float logProbability(Slot slot, TokenId next) const { return m_next.at({slot, next}); }

private:
    friend class TokenTree;
    void add(std::span<const PassToken> tokens, PassResult result);

    std::vector<std::unique_ptr<const PassResult>> m_results;
    std::map<Slot, std::span<const float>> m_heads;
    std::map<Slot, std::span<const float>> m_residual;
    std::map<Slot, std::span<const float>> m_logits;
    std::map<Slot, std::span<const float>> m_hidden;
    std::map<std::pair<Slot, TokenId>, float> m_next;
};

/// Gathers many texts into full passes. A prefix is computed once for all the texts that are held
/// and that shift it alike, and its memory is reused when the last of them is released. The tree
/// itself holds the text added last, so a primer outlives the texts that come and go after it.
class TokenTree {
public:
    /// Holds a text, and returns its tokens' slots. Those from `readFrom` on are sure to be queued,
    /// so that they can be read; earlier ones may have been run already.
    std::vector<Slot> add(const ShiftedText& text, std::int64_t readFrom);
    /// Lengthens the held text that ends at `last` by a queued token.
    Slot append(Slot last, TokenId id, const Array* shift);
    /// Lets go of the text that ends at `last`, which must have been run.
    void release(Slot last);

    /// A queued token, to say what is read from it.
    PassToken& queued(Slot slot) { return m_queue[m_nodes[slot].place]; }
    const std::vector<PassToken>& queue() const { return m_queue; }
    bool full() const { return std::ssize(m_queue) >= tokensPerPass; }
    KvCache& cache() { return m_cache; }

    /// Runs the queue, in several passes if it is long, and reports `step` before each.
    Readings run(const Decoder& decoder, const Progress& progress, const ProgressStep& step);

private:
    struct Node {
        TokenId id = 0;
        const Array* shift = nullptr;
        std::int64_t place = -1; ///< In the queue; -1 once it has been run.
        int texts = 0;           ///< How many held texts end here.
        std::vector<Slot> children;
    };
    std::vector<Slot>& childrenOf(Slot slot) {
        return slot == noSlot ? m_roots : m_nodes[slot].children;
    }
    Slot child(Slot parent, TokenId id, const Array* shift, bool mustBeQueued);

    KvCache m_cache;
    std::vector<Node> m_nodes; ///< By slot.
    std::vector<Slot> m_roots;
    std::vector<PassToken> m_queue;
    /// The ends of the texts added since the last run, and of the newest one before it.
    std::vector<Slot> m_recent;
};

} // namespace headway
