#include "core/model/kv_cache.h"

namespace headway {

Slot KvCache::add(Slot parent) {
    const Node node{parent, parent == noSlot ? 0 : position(parent) + 1};
    if (m_free.empty()) {
        m_nodes.push_back(node);
        return static_cast<Slot>(m_nodes.size() - 1);
    }
    const Slot slot = m_free.back();
    m_free.pop_back();
    m_nodes[slot] = node;
    return slot;
}

} // namespace headway
