#pragma once

#include "core/model/kv_cache.h"
#include "core/model/spec.h"

#include <ATen/core/Tensor.h>

#include <vector>

namespace headway {

/// Causal attention for the N tokens of one pass, each over its own ancestors in the cache. What is
/// the same in every layer is worked out once, on construction.
class TreeAttention {
public:
    TreeAttention(const ModelSpec& spec, KvCache& cache, const std::vector<std::int64_t>& slots,
                  at::Device device, bool training = false);

    /// Stores the layer's keys and values, and attends.
    /// [N, (H + 2·key-value heads)·d] to [N, H·d].
    at::Tensor operator()(int layer, const at::Tensor& queryKeyValue) const;

    /// [N]
    const at::Tensor& positions() const { return m_positions; }

private:
    /// Moves the ancestors that all tokens have in common out of their paths, if that pays.
    void separateCommonPrefix(const std::vector<std::int64_t>& positions);
    /// Attention over the common prefix alone: [N, H, d], and the logarithms of its sums, [N, H].
    std::pair<at::Tensor, at::Tensor> overCommonPrefix(const at::Tensor& queries,
                                                       const at::Tensor& store, float scale) const;
    at::Tensor alongPaths(const at::Tensor& queries, const at::Tensor& store, float scale) const;
    at::Tensor underMask(const at::Tensor& queries, const at::Tensor& store, float scale) const;

    const ModelSpec& m_spec;
    at::Tensor m_store;     ///< The cache's, cut to its extent; undefined in training.
    at::Tensor m_slots;     ///< [N]
    at::Tensor m_positions; ///< [N]
    at::Tensor m_cosines;   ///< [N, 1, d], for rotary positions.
    at::Tensor m_sines;     ///< [N, 1, d], the first half negated.
    /// Token i attends to m_paths[m_pathStarts[i] … m_pathStarts[i + 1]).
    std::vector<Slot> m_paths;
    std::vector<std::int64_t> m_pathStarts;
    at::Tensor m_commonPrefix; ///< Slots; undefined unless they were taken out of the paths.
    at::Tensor m_mask;         ///< [N, extent]; undefined when following the paths is cheaper.
};

} // namespace headway
