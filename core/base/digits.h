#pragma once

#include <optional>
#include <string>

namespace headway {

inline bool isDigits(const std::string& text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

/// Nothing unless the text is one to eight digits, with no sign and no space.
inline std::optional<int> smallNumber(const std::string& text) {
    return isDigits(text) && text.size() <= 8 ? std::optional(std::stoi(text)) : std::nullopt;
}

} // namespace headway
