#pragma once

#include "core/text/token.h"

#include <array>
#include <vector>

namespace headway {

/// For each of the two texts, which of its tokens the other shares. It matches them as Python's
/// difflib.SequenceMatcher(None, first, second) does, so the order of the texts matters.
std::array<std::vector<bool>, 2> sharedTokens(const TokenIds& first, const TokenIds& second);

} // namespace headway
