#include "core/text/jinja/parser.h"

#include "core/text/jinja/expression_parser.h"

namespace headway::jinja {
namespace {

using Kind = Statement::Kind;

class Parser {
public:
    explicit Parser(std::string_view source) : m_cursor(lex(source)) {}

    /// Up to the end of the template, or into a tag that starts with one of `ends`.
    Block block(std::initializer_list<std::string_view> ends) {
        const Descent descent = m_cursor.descend();
        Block statements;
        while (!m_cursor.sees(Lexeme::Kind::End)) {
            if (m_cursor.sees(Lexeme::Kind::Text)) {
                statements.push_back({Kind::Print, {}, {constant(m_cursor.take().text)}});
            } else if (m_cursor.skip("{{")) {
                statements.push_back({Kind::Print, {}, {wholeExpression()}});
                m_cursor.expect("}}");
            } else {
                m_cursor.expect("{%");
                if (m_cursor.seesAny(ends)) {
                    break;
                }
                statements.push_back(tag());
                m_cursor.expect("%}");
            }
        }
        return statements;
    }

private:
    Expression wholeExpression() {
        Expression expression = parseExpression(m_cursor);
        if (m_cursor.sees(",")) {
            refuse("a tuple without parentheses");
        }
        return expression;
    }

    /// From the end of the opening tag to the word of the closing one.
    Block body(std::initializer_list<std::string_view> ends) {
        m_cursor.expect("%}");
        return block(ends);
    }

    Block closedBody(std::string_view end) {
        Block statements = body({end});
        m_cursor.expect(end);
        return statements;
    }

    Statement tag() {
        const int line = m_cursor.peek().line;
        const std::string& word = m_cursor.word();
        if (word == "if") {
            return ifTag();
        }
        if (word == "for") {
            return forTag();
        }
        if (word == "set") {
            return setTag();
        }
        if (word == "macro") {
            return macroTag();
        }
        if (word == "break" || word == "continue") {
            return {word == "break" ? Kind::Break : Kind::Continue};
        }
        // transformers' mark around the assistant's words, which matters only for training.
        if (word == "generation") {
            return {Kind::Scope, {}, {}, {closedBody("endgeneration")}};
        }
        if (word.starts_with("end") || word == "else" || word == "elif") {
            failSyntax(line, "\"" + word + "\" is out of place");
        }
        refuse("the tag \"" + word + "\"");
    }

    Statement ifTag() {
        Statement result{Kind::If};
        do {
            result.expressions.push_back(parseExpression(m_cursor));
            result.blocks.push_back(body({"elif", "else", "endif"}));
        } while (m_cursor.skip("elif"));
        if (m_cursor.skip("else")) {
            result.expressions.push_back(constant(true));
            result.blocks.push_back(body({"endif"}));
        }
        m_cursor.expect("endif");
        return result;
    }

    std::vector<std::string> targets() {
        const bool enclosed = m_cursor.skip("(");
        std::vector<std::string> names;
        do {
            names.push_back(m_cursor.word());
        } while (m_cursor.skip(","));
        if (enclosed) {
            m_cursor.expect(")");
        }
        return names;
    }

    Statement forTag() {
        Statement result{Kind::For, targets()};
        m_cursor.expect("in");
        result.expressions.push_back(parseUnconditional(m_cursor));
        result.expressions.push_back(m_cursor.skip("if") ? parseExpression(m_cursor)
                                                         : constant(true));
        if (m_cursor.sees("recursive")) {
            refuse("a recursive loop");
        }
        result.blocks.push_back(body({"else", "endfor"}));
        result.blocks.push_back(m_cursor.skip("else") ? body({"endfor"}) : Block());
        m_cursor.expect("endfor");
        return result;
    }

    Statement setTag() {
        Statement result{Kind::Set, targets()};
        if (result.names.size() == 1 && m_cursor.skip(".")) {
            result.kind = Kind::SetMember;
            result.names.push_back(m_cursor.word());
        }
        if (m_cursor.skip("=")) {
            result.expressions.push_back(wholeExpression());
        } else if (m_cursor.sees("|")) {
            refuse("a filter on the block of a \"set\"");
        } else {
            result.blocks.push_back(closedBody("endset"));
        }
        return result;
    }

    Statement macroTag() {
        Statement result{Kind::Macro};
        const std::string& name = m_cursor.word();
        m_cursor.expect("(");
        while (!m_cursor.skip(")")) {
            if (!result.names.empty()) {
                m_cursor.expect(",");
            }
            result.names.push_back(m_cursor.word());
            result.expressions.push_back(m_cursor.skip("=") ? parseExpression(m_cursor)
                                                            : Expression());
        }
        result.names.push_back(name);
        result.blocks.push_back(closedBody("endmacro"));
        return result;
    }

    Cursor m_cursor;
};

} // namespace

Block parse(std::string_view source) {
    return Parser(source).block({});
}

} // namespace headway::jinja
