#pragma once

#include <cstdint>
#include <vector>

namespace headway {

/// Groups texts of these lengths into passes of at most `mostTokens`, or of one text if that is
/// longer. Each pass lists the places of its texts, the shortest first; so do the passes.
std::vector<std::vector<std::int64_t>> passesByLength(const std::vector<std::int64_t>& lengths,
                                                      std::int64_t mostTokens);

} // namespace headway
