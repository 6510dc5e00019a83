#pragma once

#include <cstdint>
#include <vector>

namespace headway {

using TokenId = std::int32_t;
using TokenIds = std::vector<TokenId>;

} // namespace headway
