#include "core/model/attention_torch.h"

#include "core/model/kernels.h"
#include "core/model/pointwise_torch.h"
#include "core/model/tensors_torch.h"

#include <ATen/Parallel.h>
#include <ATen/ops/_scaled_dot_product_flash_attention_for_cpu.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/scaled_dot_product_attention.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <limits>
#include <span>

namespace headway {

struct KvCache::Store {
    /// [L, capacity, 2 (keys, values), key-value heads, d]. In memory a head's slots lie together.
    at::Tensor tensor;
};

namespace {

/// Grows the store, by half at least, until it holds `extent` slots. New slots are zero, since a
/// masked NaN would still spread.
void reserve(at::Tensor& store, const ModelSpec& spec, std::int64_t extent, at::Device device) {
    const std::int64_t capacity = store.defined() ? store.size(1) : 0;
    if (capacity >= extent) {
        return;
    }
    const at::Tensor larger = at::zeros({spec.grid.layers, 2, spec.keyValueHeads,
                                         std::max(extent, capacity * 3 / 2) + 64, spec.grid.width},
                                        at::device(device).dtype(at::kFloat))
                                  .permute({0, 3, 1, 2, 4});
    if (capacity > 0) {
        larger.narrow(1, 0, capacity).copy_(store);
    }
    store = larger;
}

/// The query heads that share a key-value head, as one long run of tokens:
/// [N, H, d] to [1, key-value heads, H / key-value heads · N, d].
at::Tensor byKeyHead(const at::Tensor& queries, const ModelSpec& spec) {
    return queries.transpose(0, 1).reshape({1, spec.keyValueHeads, -1, spec.grid.width});
}

/// libtorch's fused attention cannot cap its scores, so a model that does takes the steps singly.
at::Tensor cappedScores(const at::Tensor& queries, const at::Tensor& keys, float scale, float cap) {
    return softCap(queries.mul(scale).matmul(keys.transpose(2, 3)), cap);
}

} // namespace

Reach::Reach(const KvCache& cache, const std::vector<std::int64_t>& slots, int window, bool fast,
             bool capped, at::Device device) {
    if (fast && !capped && window == 0 && takeAsRun(cache, slots)) {
        return;
    }
    for (const std::int64_t token : slots) {
        auto slot = static_cast<Slot>(token);
        for (int taken = 0; slot != noSlot && (window == 0 || taken < window); ++taken) {
            paths.push_back(slot);
            slot = cache.parent(slot);
        }
        starts.push_back(std::ssize(paths));
    }
    if (fast) {
        separateCommon(cache);
        return;
    }
    const auto count = std::ssize(slots);
    mask = at::zeros({count, cache.extent()}, at::kBool);
    auto cells = mask.accessor<bool, 2>();
    for (std::int64_t i = 0; i < count; ++i) {
        for (std::int64_t t = starts[i]; t < starts[i + 1]; ++t) {
            cells[i][paths[t]] = true;
        }
    }
    mask = mask.to(device);
}

bool Reach::takeAsRun(const KvCache& cache, const std::vector<std::int64_t>& slots) {
    constexpr std::int64_t shortest = 128;
    const auto breaks = [&](std::int64_t slot, std::int64_t next) {
        return cache.parent(static_cast<Slot>(next)) != slot;
    };
    oneRun =
        std::ssize(slots) >= shortest && std::ranges::adjacent_find(slots, breaks) == slots.end();
    if (!oneRun) {
        return false;
    }
    std::vector<std::int64_t> earlier;
    for (Slot slot = cache.parent(static_cast<Slot>(slots.front())); slot != noSlot;
         slot = cache.parent(slot)) {
        earlier.push_back(slot);
    }
    if (!earlier.empty()) {
        common = indexTensor(earlier);
    }
    return true;
}

void Reach::separateCommon(const KvCache& cache) {
    constexpr std::int64_t fewestTokens = 8;
    constexpr std::int64_t shortestRun = 32;
    const auto count = std::ssize(starts) - 1;
    if (count < fewestTokens) {
        return;
    }
    // A path runs back from its token; this is where it goes on to the positions below one.
    const auto below = [&](std::int64_t i, int position) {
        return paths.begin() + starts[i] + (cache.position(paths[starts[i]]) - position + 1);
    };
    // The positions from `first` to before `end` are in every path, and each keeps its own token.
    int first = 0;
    int end = std::numeric_limits<int>::max();
    for (std::int64_t i = 0; i < count; ++i) {
        first = std::max(first, cache.position(paths[starts[i + 1] - 1]));
        end = std::min(end, cache.position(paths[starts[i]]));
    }
    for (std::int64_t i = 1; i < count; ++i) {
        while (end > first && *below(i, end) != *below(0, end)) {
            --end;
        }
    }
    if (end - first < shortestRun) {
        return;
    }
    common = indexTensor(std::vector<std::int64_t>(below(0, end), below(0, first)));
    std::vector<Slot> own;
    std::vector<std::int64_t> ownStarts{0};
    for (std::int64_t i = 0; i < count; ++i) {
        own.insert(own.end(), paths.begin() + starts[i], below(i, end));
        own.insert(own.end(), below(i, first), paths.begin() + starts[i + 1]);
        ownStarts.push_back(std::ssize(own));
    }
    paths = std::move(own);
    starts = std::move(ownStarts);
}

TreeAttention::TreeAttention(const ModelSpec& spec, KvCache& cache,
                             const std::vector<std::int64_t>& slots, at::Device device,
                             bool training)
    : m_spec(spec), m_slots(indexTensor(slots, device)) {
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
        m_lastPosition = std::max(m_lastPosition, positions.back());
    }
    m_positions = indexTensor(positions, device);

    if (!spec.rotaryFrequencies.empty()) {
        const Array frequencies{{std::ssize(spec.rotaryFrequencies)}, spec.rotaryFrequencies};
        const at::Tensor angles =
            m_positions.to(at::kFloat).view({-1, 1, 1}).mul(viewOf(frequencies).to(device));
        m_cosines = at::cat({angles.cos(), angles.cos()}, -1).mul_(spec.rotaryGain);
        m_sines = at::cat({angles.sin().neg(), angles.sin()}, -1).mul_(spec.rotaryGain);
    }

    const bool fast = !training && useCpuFastPath(device);
    for (int layer = 0; layer < spec.grid.layers; ++layer) {
        const int window = windowOf(layer);
        m_reaches.try_emplace(window, cache, slots, window, fast, spec.attentionCap > 0, device);
    }
}

int TreeAttention::windowOf(int layer) const {
    const int window = m_spec.windows.empty() ? 0 : m_spec.windows[layer];
    return window > m_lastPosition ? 0 : window;
}

at::Tensor TreeAttention::operator()(int layer, const at::Tensor& parts) const {
    const int heads = m_spec.grid.heads;
    const int keyValueHeads = m_spec.keyValueHeads;
    const float scale = m_spec.attentionScale[layer];
    const Reach& reach = m_reaches.at(windowOf(layer));
    if (!reach.mask.defined()) {
        const at::Tensor store = m_store[layer];
        turnAndStore(parts, store);
        const auto [own, logSums] =
            reach.oneRun ? alongRun(parts, scale) : alongPaths(parts, store, reach, scale);
        if (reach.common.defined()) {
            const auto [common, commonLogSums] =
                overCommon(parts.narrow(1, 0, heads), store, reach, scale);
            own.lerp_(common, commonLogSums.sub(logSums).sigmoid_().unsqueeze(2));
        }
        return own.flatten(1);
    }
    if (m_cosines.defined()) {
        // (x₁, x₂) → (x₁·cos − x₂·sin, x₂·cos + x₁·sin), over the two halves of what turns.
        const std::int64_t turning = m_cosines.size(2);
        const at::Tensor queryKey = parts.narrow(1, 0, heads + keyValueHeads).narrow(2, 0, turning);
        const at::Tensor swapped = queryKey.roll(turning / 2, -1);
        queryKey.mul_(m_cosines).addcmul_(swapped, m_sines);
    }
    // In training the pass's own tokens are all the slots, in order.
    at::Tensor store = parts.narrow(1, heads, 2 * keyValueHeads).unflatten(1, {2, keyValueHeads});
    if (m_store.defined()) {
        store = m_store[layer].index_copy_(0, m_slots, store);
    }
    return underMask(parts.narrow(1, 0, heads), store, reach, scale);
}

at::Tensor TreeAttention::pattern(HeadId head, const at::Tensor& parts) const {
    const int heads = m_spec.grid.heads;
    const auto alone = [&](int index) { return parts.select(1, index).unsqueeze(0).unsqueeze(0); };
    const at::Tensor scores =
        cappedScores(alone(head.head), alone(heads + head.head / (heads / m_spec.keyValueHeads)),
                     m_spec.attentionScale[head.layer], m_spec.attentionCap)[0][0];
    const at::Tensor distances = m_positions.unsqueeze(1).sub(m_positions);
    const int window = windowOf(head.layer);
    const at::Tensor unseen =
        distances.lt(0).logical_or(distances.ge(window > 0 ? window : parts.size(0)));
    return scores.masked_fill(unseen, -std::numeric_limits<float>::infinity()).softmax(1);
}

void TreeAttention::turnAndStore(const at::Tensor& parts, const at::Tensor& store) const {
    constexpr std::int64_t tokensWorthAThread = 16;
    const int heads = m_spec.grid.heads;
    const int keyValueHeads = m_spec.keyValueHeads;
    const int width = m_spec.grid.width;
    const int turning = m_cosines.defined() ? static_cast<int>(m_cosines.size(2)) : 0;
    const float* cosines = turning > 0 ? m_cosines.const_data_ptr<float>() : nullptr;
    const float* sines = turning > 0 ? m_sines.const_data_ptr<float>() + turning / 2 : nullptr;
    const std::int64_t* slots = m_slots.const_data_ptr<std::int64_t>();
    float* tokens = parts.data_ptr<float>();
    float* stored = store.data_ptr<float>();
    at::parallel_for(
        0, parts.size(0), tokensWorthAThread, [&](std::int64_t begin, std::int64_t end) {
            for (std::int64_t i = begin; i < end; ++i) {
                float* token = tokens + i * parts.stride(0);
                for (int head = 0; turning > 0 && head < heads + keyValueHeads; ++head) {
                    turn(token + head * width, turning / 2, cosines + i * turning,
                         sines + i * turning);
                }
                // The keys' heads and then the values' follow each other in both.
                for (int head = 0; head < 2 * keyValueHeads; ++head) {
                    std::copy_n(token + (heads + head) * width, width,
                                stored + slots[i] * width + head * store.stride(2));
                }
            }
        });
}

std::pair<at::Tensor, at::Tensor> TreeAttention::overCommon(const at::Tensor& queries,
                                                            const at::Tensor& store,
                                                            const Reach& reach, float scale) const {
    const std::int64_t count = queries.size(0);
    const at::Tensor common = store.index_select(0, reach.common).permute({1, 2, 0, 3});
    const at::Tensor keys = common.narrow(0, 0, 1);
    const at::Tensor values = common.narrow(0, 1, 1);
    at::Tensor result;
    at::Tensor logSums;
    if (m_spec.attentionCap > 0) {
        const at::Tensor scores =
            cappedScores(byKeyHead(queries, m_spec), keys, scale, m_spec.attentionCap);
        result = scores.softmax(3).matmul(values);
        logSums = scores.logsumexp(3);
    } else {
        std::tie(result, logSums) = at::_scaled_dot_product_flash_attention_for_cpu(
            byKeyHead(queries, m_spec), keys, values, /*dropout_p=*/0, /*is_causal=*/false,
            std::nullopt, scale);
    }
    return {result.reshape({-1, count, m_spec.grid.width}).transpose(0, 1),
            logSums.reshape({-1, count}).t()};
}

std::pair<at::Tensor, at::Tensor> TreeAttention::alongPaths(const at::Tensor& parts,
                                                            const at::Tensor& store,
                                                            const Reach& reach, float scale) const {
    const std::int64_t count = parts.size(0);
    const std::int64_t heads = m_spec.grid.heads;
    const std::int64_t queriesPerKey = heads / m_spec.keyValueHeads;
    const int width = m_spec.grid.width;
    const at::Tensor result = at::empty({count, heads, width}, at::kFloat);
    const at::Tensor logSums = at::empty({count, heads}, at::kFloat);

    const float* query = parts.const_data_ptr<float>();
    const std::int64_t queryStride = parts.stride(0);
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
            const std::int64_t offset = head / queriesPerKey * store.stride(2);
            const auto path = std::span(reach.paths)
                                  .subspan(reach.starts[i], reach.starts[i + 1] - reach.starts[i]);
            logSum[i * heads + head] =
                attend(query + i * queryStride + head * width,
                       {keys + offset, values + offset, slotStride, width}, path, scale,
                       weights.data(), out + (i * heads + head) * width, m_spec.attentionCap);
        }
    });
    return {result, logSums};
}

std::pair<at::Tensor, at::Tensor> TreeAttention::alongRun(const at::Tensor& parts,
                                                          float scale) const {
    const int heads = m_spec.grid.heads;
    const int keyValueHeads = m_spec.keyValueHeads;
    // As a batch of key-value heads, each of which its queries share without a copy.
    const at::Tensor byHead = parts.transpose(0, 1);
    const at::Tensor queries = byHead.narrow(0, 0, heads).unflatten(0, {keyValueHeads, -1});
    const auto shared = [&](int first) {
        return byHead.narrow(0, first, keyValueHeads).unsqueeze(1).expand_as(queries);
    };
    const auto [result, logSums] = at::_scaled_dot_product_flash_attention_for_cpu(
        queries, shared(heads), shared(heads + keyValueHeads), /*dropout_p=*/0, /*is_causal=*/true,
        std::nullopt, scale);
    return {result.flatten(0, 1).transpose(0, 1).contiguous(), logSums.flatten(0, 1).t()};
}

at::Tensor TreeAttention::underMask(const at::Tensor& queries, const at::Tensor& store,
                                    const Reach& reach, float scale) const {
    const std::int64_t count = queries.size(0);
    const auto byHead = [](const at::Tensor& x) { return x.transpose(0, 1).unsqueeze(0); };
    const at::Tensor keys = byHead(store.select(1, 0));
    const at::Tensor values = byHead(store.select(1, 1));
    at::Tensor result;
    if (m_spec.attentionCap > 0) {
        result = cappedScores(byKeyHead(queries, m_spec), keys, scale, m_spec.attentionCap)
                     .unflatten(2, {-1, count})
                     .masked_fill(reach.mask.logical_not(), -std::numeric_limits<float>::infinity())
                     .softmax(4)
                     .flatten(2, 3)
                     .matmul(values)
                     .reshape({1, -1, count, m_spec.grid.width});
    } else {
        result = at::scaled_dot_product_attention(byHead(queries), keys, values, reach.mask,
                                                  /*dropout_p=*/0, /*is_causal=*/false, scale,
                                                  /*enable_gqa=*/true);
    }
    return result[0].transpose(0, 1).reshape({count, -1});
}

} // namespace headway
