#pragma once

#include "core/base/format.h"

#include <charconv>
#include <cmath>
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

/// Nothing unless the whole text, less the spaces around it, is one finite number. It may have a
/// "+".
template <typename Number>
std::optional<Number> parseNumber(std::string_view text) {
    text = trimmed(text);
    text.remove_prefix(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool whole = error == std::errc() && end == text.data() + text.size();
    return whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

/// With a true minus sign, or else `plus`. What rounds to zero has neither.
inline std::string signedFixed(double value, int decimals, const char* plus = "+") {
    const std::string digits = fixed(std::abs(value), decimals);
    const bool isZero = digits.find_first_of("123456789") == std::string::npos;
    return concat(isZero ? "" : (value < 0 ? "−" : plus), digits);
}

} // namespace headway
