#include "core/text/jinja/lexer.h"

#include "core/text/jinja/failure.h"
#include "core/text/jinja/strings.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <charconv>

namespace headway::jinja {
namespace {

using Kind = Lexeme::Kind;
constexpr std::size_t nowhere = std::string_view::npos;

/// Jinja reads every kind of line end as a line feed, and ignores the file's last.
std::string withPlainLineEnds(std::string_view source) {
    std::string text = replaced(replaced(source, "\r\n", "\n", {}), "\r", "\n", {});
    if (text.ends_with('\n')) {
        text.pop_back();
    }
    return text;
}

bool isDigit(char32_t code) {
    return code >= '0' && code <= '9';
}

class Lexer {
public:
    explicit Lexer(std::string_view source) : m_rest(source) {}

    std::vector<Lexeme> run() {
        while (!m_rest.empty()) {
            text();
            if (skip("{#")) {
                comment();
            } else if (!m_rest.empty()) {
                tag();
            }
        }
        emit(Kind::End, "");
        return std::move(m_lexemes);
    }

private:
    std::string_view take(std::size_t count) {
        const std::string_view taken = m_rest.substr(0, count);
        m_rest.remove_prefix(taken.size());
        m_line += static_cast<int>(std::ranges::count(taken, '\n'));
        m_atLineStart = taken.empty() ? m_atLineStart : taken.back() == '\n';
        return taken;
    }

    std::string_view takeWhile(CharacterTest test) {
        return take(m_rest.size() - withoutLeading(m_rest, test).size());
    }

    bool skip(std::string_view start) {
        return m_rest.starts_with(start) && !take(start.size()).empty();
    }

    void emit(Kind kind, std::string_view text) {
        m_lexemes.push_back({kind, std::string(text), m_line});
    }

    /// Up to the next tag or comment.
    void text() {
        std::size_t end = m_rest.find('{');
        while (end != nowhere && m_rest.substr(end + 1, 1).find_first_of("{%#") == nowhere) {
            end = m_rest.find('{', end + 1);
        }
        const bool startsLine = m_atLineStart;
        std::string_view kept = take(end);
        const std::string_view opening = m_rest.substr(0, 3);
        const std::string_view bare = withoutTrailing(kept, isPythonSpace);
        if (opening.ends_with('-')) {
            kept = bare;
        } else if (!opening.empty() && !opening.starts_with("{{") && !opening.ends_with('+')) {
            const std::size_t lineStart = kept.rfind('\n') + 1;
            if (bare.size() <= lineStart && (lineStart > 0 || startsLine)) {
                kept = kept.substr(0, lineStart);
            }
        }
        if (!kept.empty()) {
            emit(Kind::Text, kept);
        }
    }

    void skipSign() { take(m_rest.starts_with('-') || m_rest.starts_with('+') ? 1 : 0); }

    /// Takes the closing delimiter, if it is next, with the white space that it removes.
    bool close(const std::string& delimiter) {
        const bool isBlock = delimiter != "}}";
        if (skip("-" + delimiter)) {
            takeWhile(isPythonSpace);
            return true;
        }
        if (skip(delimiter)) {
            take(isBlock && m_rest.starts_with('\n') ? 1 : 0);
            return true;
        }
        return isBlock && skip("+" + delimiter);
    }

    void comment() {
        const int line = m_line;
        skipSign();
        while (!close("#}")) {
            if (take(1).empty()) {
                failSyntax(line, "a comment is not closed");
            }
        }
    }

    void tag() {
        const int line = m_line;
        const std::string closing = m_rest.starts_with("{{") ? "}}" : "%}";
        emit(Kind::Symbol, take(2));
        skipSign();
        // Within a dictionary, "}}" is two braces.
        int openBraces = 0;
        for (takeWhile(isPythonSpace); openBraces > 0 || !close(closing);
             takeWhile(isPythonSpace)) {
            if (m_rest.empty()) {
                failSyntax(line, "\"" + closing + "\" is missing");
            }
            openBraces += m_rest.starts_with('{') ? 1 : (m_rest.starts_with('}') ? -1 : 0);
            insideTag();
        }
        emit(Kind::Symbol, closing);
    }

    void insideTag() {
        const Utf8Unit first = firstUnit(m_rest);
        if (first.code == '"' || first.code == '\'') {
            string();
        } else if (isDigit(first.code)) {
            std::string number(takeWhile(isDigit));
            if (m_rest.size() > 1 && m_rest[0] == '.' &&
                isDigit(firstUnit(m_rest.substr(1)).code)) {
                number += take(1);
                number += takeWhile(isDigit);
            }
            emit(Kind::Number, number);
        } else if (isWordCharacter(first.code)) {
            emit(Kind::Word, takeWhile(isWordCharacter));
        } else {
            const std::initializer_list<std::string_view> pairs{"==", "!=", "<=", ">=", "//", "**"};
            const bool isPair = std::ranges::count(pairs, m_rest.substr(0, 2)) > 0;
            emit(Kind::Symbol, take(isPair ? 2 : first.length));
        }
    }

    void string() {
        const int line = m_line;
        const std::string_view quote = take(1);
        std::string value;
        while (!skip(quote)) {
            if (m_rest.empty()) {
                failSyntax(line, "a string is not closed");
            }
            if (skip("\\")) {
                escape(value);
            } else {
                value += take(1);
            }
        }
        emit(Kind::String, value);
    }

    void escape(std::string& value) {
        constexpr std::string_view letters = "abfnrtv\\'\"";
        constexpr std::string_view meanings = "\a\b\f\n\r\t\v\\'\"";
        const std::string_view letter = take(1);
        if (const std::size_t known = letters.find(letter); known != nowhere) {
            value += meanings[known];
        } else if (const std::size_t width = std::string_view("xuU").find(letter);
                   width != nowhere) {
            appendUtf8(value, hexadecimal(2U << width));
        } else if (letter.find_first_of("01234567N") != nowhere) {
            refuse("the escape \"\\" + std::string(letter) + "\"");
        } else if (letter != "\n") {
            value.append("\\").append(letter);
        }
    }

    char32_t hexadecimal(std::size_t count) {
        const std::string_view digits = take(count);
        std::uint32_t code = 0;
        const char* end =
            std::from_chars(digits.data(), digits.data() + digits.size(), code, 16).ptr;
        const bool isCharacter = code < 0xD800 || (code > 0xDFFF && code <= 0x10FFFF);
        if (static_cast<std::size_t>(end - digits.data()) != count || !isCharacter) {
            failSyntax(m_line, "an escape names no character");
        }
        return code;
    }

    std::string_view m_rest;
    int m_line = 1;
    bool m_atLineStart = true;
    std::vector<Lexeme> m_lexemes;
};

} // namespace

std::vector<Lexeme> lex(std::string_view source) {
    if (source.size() > 1'000'000) {
        fail("is longer than 1 MB");
    }
    if (!isUtf8(source)) {
        fail("is not valid UTF-8");
    }
    const std::string text = withPlainLineEnds(source);
    return Lexer(text).run();
}

} // namespace headway::jinja
