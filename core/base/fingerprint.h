#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace headway {

/// A 128-bit digest of a sequence of fields, to tell whether two things are the same. Session
/// files store these, so the recipe must not change. It is no defence against forgery.
class Fingerprint {
public:
    Fingerprint& add(std::string_view bytes);
    Fingerprint& add(std::int64_t number);
    std::string hex() const;

private:
    std::uint64_t m_low = 0;
    std::uint64_t m_high = 0;
};

} // namespace headway
