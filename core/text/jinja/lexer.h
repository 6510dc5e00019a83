#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace headway::jinja {

struct Lexeme {
    /// The delimiters `{{`, `}}`, `{%` and `%}` are symbols.
    enum class Kind { Text, Word, Number, String, Symbol, End };

    Kind kind;
    /// For a string, with its escapes resolved.
    std::string text;
    int line;
};

/// Drops comments and the white space that `-`, `trim_blocks` and `lstrip_blocks` remove. The last
/// lexeme is End.
std::vector<Lexeme> lex(std::string_view source);

} // namespace headway::jinja
