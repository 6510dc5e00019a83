#pragma once

#include "core/text/jinja/failure.h"
#include "core/text/jinja/lexer.h"

#include <algorithm>

namespace headway::jinja {

/// The parsers' place among the lexemes. It never moves past the end.
class Cursor {
public:
    explicit Cursor(std::vector<Lexeme> lexemes) : m_lexemes(std::move(lexemes)) {}

    const Lexeme& peek(std::size_t ahead = 0) const {
        return m_lexemes[std::min(m_next + ahead, m_lexemes.size() - 1)];
    }
    const Lexeme& take() {
        const Lexeme& taken = peek();
        ++m_next;
        return taken;
    }

    bool sees(Lexeme::Kind kind) const { return peek().kind == kind; }
    /// Whether a word or a symbol comes.
    bool sees(std::string_view text, std::size_t ahead = 0) const {
        const Lexeme& next = peek(ahead);
        return (next.kind == Lexeme::Kind::Word || next.kind == Lexeme::Kind::Symbol) &&
               next.text == text;
    }
    bool seesAny(std::initializer_list<std::string_view> texts, std::size_t ahead = 0) const {
        return std::ranges::any_of(texts, [&](std::string_view text) { return sees(text, ahead); });
    }
    bool skip(std::string_view text) {
        const bool found = sees(text);
        m_next += found ? 1 : 0;
        return found;
    }

    void expect(std::string_view text) {
        if (!skip(text)) {
            missing("\"" + std::string(text) + "\"");
        }
    }
    const std::string& word() {
        if (!sees(Lexeme::Kind::Word)) {
            missing("a name");
        }
        return take().text;
    }
    [[noreturn]] void missing(const std::string& wanted) const {
        const std::string found = sees(Lexeme::Kind::End) ? "the end" : "\"" + peek().text + "\"";
        failSyntax(peek().line, wanted + " should come before " + found);
    }

    Descent descend() { return Descent(m_depth); }

private:
    std::vector<Lexeme> m_lexemes;
    std::size_t m_next = 0;
    int m_depth = 0;
};

} // namespace headway::jinja
