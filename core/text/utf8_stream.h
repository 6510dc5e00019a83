#pragma once

#include <string>
#include <string_view>

namespace headway {

/// Turns tokens' bytes into whole characters, holding back an unfinished one.
class Utf8Stream {
public:
    /// The characters that `bytes` complete. Invalid bytes become U+FFFD.
    std::string push(std::string_view bytes);
    /// U+FFFD if a character was left unfinished, else nothing.
    std::string finish();

private:
    std::string m_pending;
};

} // namespace headway
