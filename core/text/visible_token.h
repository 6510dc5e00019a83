#pragma once

#include "core/base/format.h"
#include "core/text/tokenizer.h"

namespace headway {

/// With marks for spaces and control characters. A token with no text shows its id.
inline std::string visibleToken(TokenId id, const std::string& text) {
    std::string shown;
    for (const char c : text) {
        if (c == ' ') {
            shown += "·";
        } else if (c == '\n') {
            shown += "↵";
        } else if (static_cast<unsigned char>(c) < ' ') {
            // Its picture, from U+2400 on.
            shown += {'\xE2', '\x90', static_cast<char>(0x80 + c)};
        } else {
            shown += c;
        }
    }
    return shown.empty() ? concat("⟨", id, "⟩") : shown;
}

} // namespace headway
