#pragma once

#include "core/model/kv_cache.h"
#include "core/model/spec.h"

#include <ATen/core/Tensor.h>

#include <map>
#include <vector>

namespace headway {

/// The slots that each of a pass's N tokens attends to, in the form that is fastest to attend over.
struct Reach {
    /// Each token reaches `window` tokens back, itself included, or with 0 to the start of its
    /// text. There is a mask unless it is `fast`.
    Reach(const KvCache& cache, const std::vector<std::int64_t>& slots, int window, bool fast,
          bool capped, at::Device device);

    /// Token i attends to paths[starts[i] … starts[i + 1]), and to `common`.
    std::vector<Slot> paths;
    std::vector<std::int64_t> starts{0};
    at::Tensor common; ///< Slots; undefined unless they were taken out of the paths.
    at::Tensor mask;   ///< [N, extent]
    /// Whether each token attends to itself and those before it in the pass, instead of a path.
    bool oneRun = false;

private:
    /// Takes a long stretch of one text as a run, with all that came before it in common.
    bool takeAsRun(const KvCache& cache, const std::vector<std::int64_t>& slots);
    /// Moves the ancestors that all tokens reach out of their paths, if that pays.
    void separateCommon(const KvCache& cache);
};

/// Causal attention for the N tokens of one pass, each over its own ancestors in the cache. What is
/// the same in every layer is worked out once, on construction.
class TreeAttention {
public:
    TreeAttention(const ModelSpec& spec, KvCache& cache, const std::vector<std::int64_t>& slots,
                  at::Device device, bool training = false);

    /// Stores the layer's keys and values, and attends. It turns its input in place.
    /// [N, H + 2·key-value heads, d] to [N, H·d].
    at::Tensor operator()(int layer, const at::Tensor& parts) const;

    /// One head's weights [N, N], from `parts` as operator() left them. The pass must be one whole
    /// text.
    at::Tensor pattern(HeadId head, const at::Tensor& parts) const;

    /// [N]
    const at::Tensor& positions() const { return m_positions; }

private:
    /// The layer's, or 0 if no token of this pass has outgrown it.
    int windowOf(int layer) const;
    /// Attention over the common slots alone: [N, H, d], and the logarithms of its sums, [N, H].
    std::pair<at::Tensor, at::Tensor> overCommon(const at::Tensor& queries, const at::Tensor& store,
                                                 const Reach& reach, float scale) const;
    /// Turns the queries and keys by their positions, and stores the keys and values, in one pass.
    void turnAndStore(const at::Tensor& parts, const at::Tensor& store) const;
    /// The same as overCommon, over each token's own slots.
    std::pair<at::Tensor, at::Tensor> alongPaths(const at::Tensor& parts, const at::Tensor& store,
                                                 const Reach& reach, float scale) const;
    std::pair<at::Tensor, at::Tensor> alongRun(const at::Tensor& parts, float scale) const;
    at::Tensor underMask(const at::Tensor& queries, const at::Tensor& store, const Reach& reach,
                         float scale) const;

    const ModelSpec& m_spec;
    at::Tensor m_store;     ///< The cache's, cut to its extent; undefined in training.
    at::Tensor m_slots;     ///< [N]
    at::Tensor m_positions; ///< [N]
    std::int64_t m_lastPosition = 0;
    at::Tensor m_cosines;           ///< [N, 1, r], for the r coordinates of a head that turn.
    at::Tensor m_sines;             ///< [N, 1, r], the first half negated.
    std::map<int, Reach> m_reaches; ///< By window.
};

} // namespace headway
