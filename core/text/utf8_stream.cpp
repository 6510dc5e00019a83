#include "core/text/utf8_stream.h"

#include "core/text/unicode.h"

#include <utility>

namespace headway {

std::string Utf8Stream::push(std::string_view bytes) {
    m_pending += bytes;
    std::string text;
    std::string_view rest = m_pending;
    while (!rest.empty()) {
        const Utf8Unit unit = firstUnit(rest);
        if (unit.state == Utf8Unit::State::Unfinished) {
            break;
        }
        appendUtf8(text, unit.code);
        rest.remove_prefix(unit.length);
    }
    m_pending.erase(0, m_pending.size() - rest.size());
    return text;
}

std::string Utf8Stream::finish() {
    return std::exchange(m_pending, {}).empty() ? "" : "\uFFFD";
}

} // namespace headway
