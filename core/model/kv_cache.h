#pragma once

#include <cstdint>
#include <memory>
#include <vector>

namespace headway {

/// A token's place in a KvCache.
using Slot = std::int32_t;
inline constexpr Slot noSlot = -1;

/// The keys and values of a tree of tokens. Each token attends to itself and its ancestors, so
/// texts that start alike store and compute their prefix once, and nothing is ever padded.
class KvCache {
public:
    /// Reserves the slot of a token that follows `parent`, or that starts a text after noSlot. It
    /// must go through Decoder::forward no later than its children.
    Slot add(Slot parent);
    /// Frees a slot for reuse. Its descendants must not be used again.
    void release(Slot slot) { m_free.push_back(slot); }

    Slot parent(Slot slot) const { return m_nodes[slot].parent; }
    /// In its text, from 0.
    int position(Slot slot) const { return m_nodes[slot].position; }
    /// One more than the largest slot ever given out.
    std::int64_t extent() const { return std::ssize(m_nodes); }

private:
    friend class TreeAttention;

    struct Node {
        Slot parent;
        int position;
    };
    std::vector<Node> m_nodes;
    std::vector<Slot> m_free;
    struct Store;
    std::shared_ptr<Store> m_store;
};

} // namespace headway
