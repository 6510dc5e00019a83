#include "core/model/attention_torch.h"

#include "core/model/kernels.h"
#include "core/model/tensors_torch.h"

#include <ATen/Parallel.h>
#include <ATen/ops/_scaled_dot_product_flash_attention_for_cpu.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <span>

namespace headway {

struct KvCache::Store {
    at::Tensor tensor; ///< [L, capacity, 2 (keys, values), key-value heads, d]
};

namespace {

/// Grows the store, by half at least, until it holds `extent` slots. New slots are zero, since a
/// masked NaN would still spread.
void reserve(at::Tensor& store, const ModelSpec& spec, std::int64_t extent, at::Device device) {
    const std::int64_t capacity = store.defined() ? store.size(1) : 0;
    if (capacity >= extent) {
        return;
    }
    const at::Tensor larger = at::zeros({spec.grid.layers, std::max(extent, capacity * 3 / 2) + 64,
                                         2, spec.keyValueHeads, spec.grid.width},
                                        at::device(device).dtype(at::kFloat));
    if (capacity > 0) {
        larger.narrow(1, 0, capacity).copy_(store);
    }
    store = larger;
}

} // namespace

TreeAttention::TreeAttention(const ModelSpec& spec, KvCache& cache,
                             const std::vector<std::int64_t>& slots, at::Device device,
                             bool training)
    : m_spec(spec), m_slots(indexTensor(slots, device)), m_pathStarts{0} {
    if (!training) {
        if (!cache.m_store) {
            cache.m_store = std::make_shared<KvCache::Store>();
        }
        reserve(cache.m_store->tensor, spec, cache.extent(), device);
        m_store = cache.m_store->tensor.narrow(1, 0, cache.extent());
    }

    std::vector<std::int64_t> positions;
    for (const std::int64_t token : slots) {
        positions.push_back(cache.position(static_cast<Slot>(token)));
        for (auto slot = static_cast<Slot>(token); slot != noSlot; slot = cache.parent(slot)) {
            m_paths.push_back(slot);
        }
        m_pathStarts.push_back(std::ssize(m_paths));
    }
    m_positions = indexTensor(positions, device);

    if (!spec.rotaryFrequencies.empty()) {
        const Array frequencies{{spec.grid.width / 2}, spec.rotaryFrequencies};
        const at::Tensor angles =
            m_positions.to(at::kFloat).view({-1, 1, 1}).mul(viewOf(frequencies).to(device));
        m_cosines = at::cat({angles.cos(), angles.cos()}, -1);
        m_sines = at::cat({angles.sin().neg(), angles.sin()}, -1);
    }

    const bool fast = !training && useCpuFastPath(device);
    if (fast) {
        separateCommonPrefix(positions);
    }
    // Matrix products are several times faster per pair of tokens, but visit every pair.
    const auto count = std::ssize(slots);
    if (!fast || (!m_commonPrefix.defined() && count >= 32 &&
                  4 * std::ssize(m_paths) > count * cache.extent())) {
        const at::Tensor mask = at::zeros({count, cache.extent()}, at::kBool);
        auto cells = mask.accessor<bool, 2>();
        for (std::int64_t i = 0; i < count; ++i) {
            for (std::int64_t t = m_pathStarts[i]; t < m_pathStarts[i + 1]; ++t) {
                cells[i][m_paths[t]] = true;
            }
        }
        m_mask = mask.to(device);
    }
}

void TreeAttention::separateCommonPrefix(const std::vector<std::int64_t>& positions) {
    constexpr std::int64_t fewestTokens = 8;
    constexpr std::int64_t shortestPrefix = 32;
    const auto count = std::ssize(positions);
    // A path runs from its token back to the root, and must keep that token.
    const auto ancestor = [&](std::int64_t i, std::int64_t position) {
        return m_paths[m_pathStarts[i + 1] - 1 - position];
    };
    std::int64_t length = count < fewestTokens ? 0 : std::ranges::min(positions);
    for (std::int64_t i = 1; i < count; ++i) {
        while (length > 0 && ancestor(i, length - 1) != ancestor(0, length - 1)) {
            --length;
        }
    }
    // Long paths after the prefix are better served by the mask.
    if (length < shortestPrefix || std::ssize(m_paths) > count * (length + 128)) {
        return;
    }
    const auto firstEnd = m_paths.begin() + m_pathStarts[1];
    m_commonPrefix = indexTensor(std::vector<std::int64_t>(firstEnd - length, firstEnd));
    std::vector<Slot> own;
    std::vector<std::int64_t> starts{0};
    for (std::int64_t i = 0; i < count; ++i) {
        own.insert(own.end(), m_paths.begin() + m_pathStarts[i],
                   m_paths.begin() + m_pathStarts[i + 1] - length);
        starts.push_back(std::ssize(own));
    }
    m_paths = std::move(own);
    m_pathStarts = std::move(starts);
}

at::Tensor TreeAttention::operator()(int layer, const at::Tensor& queryKeyValue) const {
    const int heads = m_spec.grid.heads;
    const int keyValueHeads = m_spec.keyValueHeads;
    const int width = m_spec.grid.width;
    const at::Tensor parts = queryKeyValue.view({-1, heads + 2 * keyValueHeads, width});
    if (m_cosines.defined()) {
        // (x₁, x₂) → (x₁·cos − x₂·sin, x₂·cos + x₁·sin), over the two halves of each head.
        const at::Tensor queryKey = parts.narrow(1, 0, heads + keyValueHeads);
        const at::Tensor swapped = queryKey.roll(width / 2, -1);
        queryKey.mul_(m_cosines).addcmul_(swapped, m_sines);
    }
    // In training the pass's own tokens are all the slots, in order.
    at::Tensor store = parts.narrow(1, heads, 2 * keyValueHeads).unflatten(1, {2, keyValueHeads});
    if (m_store.defined()) {
        store = m_store[layer].index_copy_(0, m_slots, store);
    }

    const at::Tensor queries = parts.narrow(1, 0, heads);
    const float scale = m_spec.attentionScale[layer];
    return m_mask.defined() ? underMask(queries, store, scale) : alongPaths(queries, store, scale);
}

std::pair<at::Tensor, at::Tensor> TreeAttention::overCommonPrefix(const at::Tensor& queries,
                                                                  const at::Tensor& store,
                                                                  float scale) const {
    const std::int64_t count = queries.size(0);
    const at::Tensor prefix = store.index_select(0, m_commonPrefix).permute({1, 2, 0, 3});
    // The query heads that share a key-value head count as one long run of tokens.
    const auto [values, logSums] = at::_scaled_dot_product_flash_attention_for_cpu(
        queries.transpose(0, 1).reshape({1, m_spec.keyValueHeads, -1, m_spec.grid.width}),
        prefix.narrow(0, 0, 1), prefix.narrow(0, 1, 1), /*dropout_p=*/0, /*is_causal=*/false,
        std::nullopt, scale);
    return {values.reshape({-1, count, m_spec.grid.width}).transpose(0, 1),
            logSums.reshape({-1, count}).t()};
}

at::Tensor TreeAttention::alongPaths(const at::Tensor& queries, const at::Tensor& store,
                                     float scale) const {
    const std::int64_t count = queries.size(0);
    const std::int64_t heads = m_spec.grid.heads;
    const std::int64_t queriesPerKey = heads / m_spec.keyValueHeads;
    const int width = m_spec.grid.width;
    at::Tensor result = at::empty({count, heads * width}, at::kFloat);
    const at::Tensor logSums = at::empty({count, heads}, at::kFloat);

    const float* query = queries.const_data_ptr<float>();
    const std::int64_t queryStride = queries.stride(0);
    const float* keys = store.const_data_ptr<float>();
    const float* values = keys + store.stride(1);
    const std::int64_t slotStride = store.stride(0);
    const std::int64_t extent = store.size(0);
    float* out = result.data_ptr<float>();
    float* logSum = logSums.data_ptr<float>();
    // Head by head, so that a thread keeps the keys that neighbouring tokens share in its cache.
    at::parallel_for(0, heads * count, 1, [&](std::int64_t begin, std::int64_t end) {
        std::vector<float> weights(extent);
        for (std::int64_t task = begin; task < end; ++task) {
            const std::int64_t head = task / count;
            const std::int64_t i = task % count;
            const std::int64_t offset = head / queriesPerKey * width;
            const auto path =
                std::span(m_paths).subspan(m_pathStarts[i], m_pathStarts[i + 1] - m_pathStarts[i]);
            logSum[i * heads + head] =
                attend(query + i * queryStride + head * width,
                       {keys + offset, values + offset, slotStride, width}, path, scale,
                       weights.data(), out + (i * heads + head) * width);
        }
    });
    if (m_commonPrefix.defined()) {
        const auto [prefixValues, prefixLogSums] = overCommonPrefix(queries, store, scale);
        result.view({count, heads, width})
            .lerp_(prefixValues, prefixLogSums.sub(logSums).sigmoid_().unsqueeze(2));
    }
    return result;
}

at::Tensor TreeAttention::underMask(const at::Tensor& queries, const at::Tensor& store,
                                    float scale) const {
    const auto byHead = [](const at::Tensor& x) { return x.transpose(0, 1).unsqueeze(0); };
    const at::Tensor result = at::scaled_dot_product_attention(
        byHead(queries), byHead(store.select(1, 0)), byHead(store.select(1, 1)), m_mask,
        /*dropout_p=*/0, /*is_causal=*/false, scale, /*enable_gqa=*/true);
    return result[0].transpose(0, 1).reshape({queries.size(0), -1});
}

} // namespace headway
