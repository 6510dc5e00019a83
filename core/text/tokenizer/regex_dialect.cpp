#include "core/text/tokenizer/regex_dialect.h"

namespace headway::tokenizer {
namespace {

bool isAsciiLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class Translation {
public:
    Translation(std::string_view source, const Setting& origin)
        : m_rest(source), m_origin(origin) {}

    std::string run() {
        std::string result;
        while (!m_rest.empty()) {
            if (m_rest.starts_with('\\')) {
                result += escape();
            } else {
                result += m_classDepth > 0 ? insideClass() : outsideClass();
            }
        }
        return result;
    }

private:
    std::string take(std::size_t count) {
        std::string taken(m_rest.substr(0, count));
        m_rest.remove_prefix(taken.size());
        return taken;
    }

    [[noreturn]] void refuse(const std::string& construct) const {
        m_origin.refuse("\"" + construct + "\" in a regular expression");
    }

    std::string escape() {
        // PCRE2's own \s also takes U+180E, which has not been a space since Unicode 6.3.
        const std::string spaces = R"(\t-\r\x{85}\p{Z})";
        std::string text = take(2);
        if (text == "\\s") {
            return m_classDepth > 0 ? spaces : "[" + spaces + "]";
        }
        if (text == "\\S") {
            return m_classDepth > 0 ? "\\P{White_Space}" : "[^" + spaces + "]";
        }
        if (text == "\\u") {
            return "\\x{" + take(4) + "}";
        }
        if (m_rest.starts_with('{') && (text == "\\p" || text == "\\P" || text == "\\x")) {
            std::string braces = take(m_rest.find('}') + 1);
            // A name longer than a category's is a script, which PCRE2 would widen to every
            // character that is used with it.
            if (text != "\\x" && braces.size() > std::string_view("{Lu}").size()) {
                braces.insert(1, "sc:");
            }
            return text + braces;
        }
        constexpr std::string_view alike = "dDfnrtxAzZ";
        if (isAsciiLetter(text.back()) && alike.find(text.back()) == std::string_view::npos) {
            refuse(text);
        }
        return text;
    }

    /// PCRE2 has no classes within classes, but a plain one only adds its members.
    std::string insideClass() {
        for (const std::string_view construct : {"&&", "[^", "[:"}) {
            if (m_rest.starts_with(construct)) {
                refuse(take(2));
            }
        }
        std::string text = take(1);
        if (text == "[") {
            ++m_classDepth;
            return "";
        }
        return text == "]" && --m_classDepth > 0 ? "" : text;
    }

    std::string outsideClass() {
        // PCRE2 reads these as a possessive count, plain text, and two other flags.
        for (const std::string_view construct : {"}+", "{,", "(?m", "(?im"}) {
            if (m_rest.starts_with(construct)) {
                refuse(take(construct.size()));
            }
        }
        std::string text = take(1);
        if (text == "[") {
            m_classDepth = 1;
            text += take(m_rest.starts_with('^') ? 1 : 0);
            text += take(m_rest.starts_with(']') ? 1 : 0);
        }
        return text;
    }

    std::string_view m_rest;
    const Setting& m_origin;
    int m_classDepth = 0;
};

} // namespace

std::string toPcre2(std::string_view source, const Setting& origin) {
    return Translation(source, origin).run();
}

} // namespace headway::tokenizer
