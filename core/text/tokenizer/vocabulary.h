#pragma once

#include "core/text/token.h"

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace headway::tokenizer {

/// Lets a view be looked up without a copy.
struct TokenHash : std::hash<std::string_view> {
    using is_transparent = void;
};

/// Tokens as the file spells them.
using Vocabulary = std::unordered_map<std::string, TokenId, TokenHash, std::equal_to<>>;

inline std::optional<TokenId> findToken(const Vocabulary& vocabulary, std::string_view token) {
    const auto found = vocabulary.find(token);
    return found == vocabulary.end() ? std::nullopt : std::optional(found->second);
}

} // namespace headway::tokenizer
