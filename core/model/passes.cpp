#include "core/model/passes.h"

#include <algorithm>
#include <numeric>

namespace headway {

std::vector<std::vector<std::int64_t>> passesByLength(const std::vector<std::int64_t>& lengths,
                                                      std::int64_t mostTokens) {
    std::vector<std::int64_t> order(lengths.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](auto a, auto b) { return lengths[a] < lengths[b]; });
    std::vector<std::vector<std::int64_t>> passes;
    std::int64_t tokens = 0;
    for (const std::int64_t member : order) {
        if (passes.empty() || tokens + lengths[member] > mostTokens) {
            passes.emplace_back();
            tokens = 0;
        }
        passes.back().push_back(member);
        tokens += lengths[member];
    }
    return passes;
}

} // namespace headway
