#include "core/text/jinja/printing.h"

#include "core/text/jinja/failure.h"
#include "core/text/unicode.h"

#include <algorithm>

namespace headway::jinja {
namespace {

using Type = Value::Type;

std::string hexEscape(char letter, char32_t code, int digits) {
    std::string text{'\\', letter};
    while (digits-- > 0) {
        text += "0123456789abcdef"[code >> (4 * digits) & 0xFU];
    }
    return text;
}

/// Empty for a character that needs no escape.
std::string pythonEscape(char32_t code) {
    if (isPrintable(code)) {
        return "";
    }
    if (code <= 0xFF) {
        return hexEscape('x', code, 2);
    }
    return code <= 0xFFFF ? hexEscape('u', code, 4) : hexEscape('U', code, 8);
}

std::string jsonEscape(char32_t code, bool asciiOnly) {
    if (code == '\b' || code == '\f') {
        return code == '\b' ? "\\b" : "\\f";
    }
    if (code >= ' ' && (code <= '~' || !asciiOnly)) {
        return "";
    }
    if (code <= 0xFFFF) {
        return hexEscape('u', code, 4);
    }
    return hexEscape('u', 0xD7C0 + (code >> 10), 4) + hexEscape('u', 0xDC00 + (code & 0x3FFU), 4);
}

/// Writes a value as JSON or, with no style, as Python's `repr`: the two differ only in spelling.
class Writer {
public:
    explicit Writer(const JsonStyle* json) : m_json(json) {}

    std::string write(const Value& value, std::int64_t level) const {
        const bool json = m_json != nullptr;
        std::vector<std::string> parts;
        std::size_t size = 0;
        const auto add = [&](const std::string& label, const Value& part) {
            parts.push_back(newLine(level + 1) + label + write(part, level + 1));
            checkSize(size += parts.back().size());
        };
        switch (value.type()) {
        case Type::None:
            return json ? "null" : "None";
        case Type::Boolean:
            return value.truth() ? (json ? "true" : "True") : (json ? "false" : "False");
        case Type::Integer:
            return std::to_string(value.integer());
        case Type::Text:
            return quoted(value.text());
        case Type::Sequence:
            for (const Value& item : value.list()) {
                add("", item);
            }
            return "[" + joined(parts, level) + "]";
        case Type::Mapping:
            for (const auto& [key, item] : value.dict()) {
                add(quoted(key) + ": ", item);
            }
            return "{" + joined(parts, level) + "}";
        default:
            fail("tries to write out " + value.typeName());
        }
    }

private:
    std::string newLine(std::int64_t level) const {
        if (m_json == nullptr || !m_json->indent) {
            return "";
        }
        const std::int64_t indent = std::max<std::int64_t>(*m_json->indent, 0);
        checkSize(indent);
        checkSize(indent * level);
        return "\n" + std::string(indent * level, ' ');
    }

    std::string joined(const std::vector<std::string>& parts, std::int64_t level) const {
        const std::string end = newLine(level);
        std::string text;
        for (const std::string& part : parts) {
            text += part + (&part == &parts.back() ? end : (end.empty() ? ", " : ","));
        }
        return text;
    }

    std::string quoted(const std::string& text) const {
        const auto has = [&](char c) { return text.find(c) != std::string::npos; };
        const char quote = m_json != nullptr || (has('\'') && !has('"')) ? '"' : '\'';
        const std::string plain{quote, '\\', '\n', '\r', '\t'};
        const std::string letters{quote, '\\', 'n', 'r', 't'};
        std::string result{quote};
        for (const std::string_view character : characters(text)) {
            if (const std::size_t i = plain.find(character); i != std::string::npos) {
                result += {'\\', letters[i]};
                continue;
            }
            const char32_t code = firstUnit(character).code;
            const std::string escape =
                m_json != nullptr ? jsonEscape(code, m_json->asciiOnly) : pythonEscape(code);
            result += escape.empty() ? character : escape;
        }
        return result + quote;
    }

    const JsonStyle* m_json;
};

} // namespace

std::string toText(const Value& value) {
    if (value.is(Type::Undefined)) {
        return "";
    }
    return value.is(Type::Text) ? value.text() : Writer(nullptr).write(value, 0);
}

std::string toJson(const Value& value, const JsonStyle& style) {
    return Writer(&style).write(value, 0);
}

} // namespace headway::jinja
