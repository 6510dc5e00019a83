#include "core/base/fingerprint.h"

#include "core/base/format.h"

#include <xxhash.h>

#include <array>
#include <iomanip>

namespace headway {

Fingerprint& Fingerprint::add(std::string_view bytes) {
    // Each field is hashed apart, so ("ab", "c") differs from ("a", "bc").
    const XXH128_hash_t field = XXH3_128bits(bytes.data(), bytes.size());
    const std::array<std::uint64_t, 4> chain{m_low, m_high, field.low64, field.high64};
    const XXH128_hash_t next = XXH3_128bits(chain.data(), sizeof(chain));
    m_low = next.low64;
    m_high = next.high64;
    return *this;
}

Fingerprint& Fingerprint::add(std::int64_t number) {
    return add(std::to_string(number));
}

std::string Fingerprint::hex() const {
    return concat(std::hex, std::setfill('0'), std::setw(16), m_high, std::setw(16), m_low);
}

} // namespace headway
