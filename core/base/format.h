#pragma once

#include <cstdint>
#include <locale>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace headway {

/// The parts streamed one after the other, whatever the user's locale.
template <typename... Parts>
std::string concat(const Parts&... parts) {
    std::ostringstream out;
    out.imbue(std::locale::classic());
    (out << ... << parts);
    return out.str();
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
/// Without ASCII white space at either end.
std::string_view trimmed(std::string_view text);
std::string asciiLower(std::string_view text);
/// Whether a character of UTF-8 may start with this byte.
constexpr bool startsCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
}

std::string fixed(double value, int decimals);
/// 0.7412 gives "74.1%".
std::string percent(double fraction, int decimals = 1);
/// In decimal units, as the hub shows them: "269 MB".
std::string byteSize(std::int64_t bytes);

} // namespace headway
