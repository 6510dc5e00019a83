#pragma once

#include "core/text/token.h"

#include <string>

namespace headway::test {

inline std::string spelled(const TokenIds& ids) {
    std::string text;
    for (const TokenId id : ids) {
        text += (text.empty() ? "" : " ") + std::to_string(id);
    }
    return text;
}

/// The low 24 bits of the CRC-32, as in make_text_fixtures.py.
inline std::uint32_t checksum(const TokenIds& ids) {
    std::uint32_t crc = ~0U;
    for (const char byte : spelled(ids)) {
        crc ^= static_cast<unsigned char>(byte);
        for (int bit = 0; bit < 8; ++bit) {
            crc = crc >> 1 ^ (crc & 1U) * 0xEDB88320U;
        }
    }
    return ~crc & 0xFFFFFFU;
}

} // namespace headway::test
