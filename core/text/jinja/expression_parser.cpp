#include "core/text/jinja/expression_parser.h"

#include <charconv>

namespace headway::jinja {
namespace {

using Kind = Expression::Kind;

void addOperand(Expression& parent, Expression operand) {
    parent.height = std::max(parent.height, operand.height + 1);
    checkNesting(parent.height);
    parent.operands.push_back(std::move(operand));
}

template <typename... Operands>
Expression node(Kind kind, std::string name, Operands... operands) {
    Expression result{kind, std::move(name)};
    (addOperand(result, std::move(operands)), ...);
    return result;
}

/// One function for each level of Jinja's precedence, from the loosest to the tightest.
class ExpressionParser {
public:
    explicit ExpressionParser(Cursor& cursor) : m_cursor(cursor) {}

    Expression conditional() {
        const Descent descent = m_cursor.descend();
        Expression value = disjunction();
        while (m_cursor.skip("if")) {
            Expression condition = disjunction();
            Expression alternative = m_cursor.skip("else") ? conditional() : Expression();
            value = node(Kind::Conditional, "", std::move(value), std::move(condition),
                         std::move(alternative));
        }
        return value;
    }

    Expression disjunction() { return chain(Kind::Or, {"or"}, &ExpressionParser::conjunction); }

private:
    Expression chain(Kind kind, std::initializer_list<std::string_view> symbols,
                     Expression (ExpressionParser::*operand)()) {
        Expression left = (this->*operand)();
        while (m_cursor.seesAny(symbols)) {
            const std::string& symbol = m_cursor.take().text;
            left = node(kind, symbol, std::move(left), (this->*operand)());
        }
        return left;
    }

    Expression conjunction() { return chain(Kind::And, {"and"}, &ExpressionParser::negation); }

    Expression negation() {
        if (!m_cursor.skip("not")) {
            return comparison();
        }
        const Descent descent = m_cursor.descend();
        return node(Kind::Not, "", negation());
    }

    Expression comparison() {
        Expression left = sum();
        for (bool first = true; m_cursor.seesAny({"==", "!=", "<", "<=", ">", ">=", "in", "not"});
             first = false) {
            std::string symbol = m_cursor.take().text;
            if (symbol == "not") {
                m_cursor.expect("in");
                symbol = "not in";
            }
            Expression right = sum();
            left = first ? node(Kind::Operator, symbol, std::move(left), std::move(right))
                         : node(Kind::Unsupported, "a chain of comparisons");
        }
        return left;
    }

    Expression sum() { return chain(Kind::Operator, {"+", "-"}, &ExpressionParser::concatenation); }

    Expression concatenation() { return chain(Kind::Operator, {"~"}, &ExpressionParser::product); }

    /// "/" and "**" are read only so that they can be refused if they are reached.
    Expression product() {
        return chain(Kind::Operator, {"*", "//", "%", "/", "**"}, &ExpressionParser::filtered);
    }

    Expression filtered() {
        Expression value = signedValue();
        while (true) {
            if (m_cursor.skip("|")) {
                value = withArguments(node(Kind::Filter, m_cursor.word(), std::move(value)));
            } else if (m_cursor.skip("is")) {
                value = test(std::move(value));
            } else {
                return value;
            }
        }
    }

    Expression test(Expression subject) {
        const bool negated = m_cursor.skip("not");
        Expression call = node(Kind::Test, m_cursor.word(), std::move(subject));
        // A single argument needs no parentheses: `x is equalto 3`.
        const bool bareArgument = m_cursor.sees(Lexeme::Kind::Symbol)
                                      ? m_cursor.seesAny({"[", "{"})
                                      : !m_cursor.seesAny({"else", "or", "and"});
        if (bareArgument) {
            addOperand(call, accessed());
        } else {
            call = withArguments(std::move(call));
        }
        return negated ? node(Kind::Not, "", std::move(call)) : std::move(call);
    }

    Expression signedValue() {
        if (!m_cursor.seesAny({"-", "+"})) {
            return accessed();
        }
        const Descent descent = m_cursor.descend();
        const std::string& sign = m_cursor.take().text;
        return node(Kind::Operator, sign, constant(std::int64_t{0}), signedValue());
    }

    Expression accessed() {
        Expression value = primary();
        while (m_cursor.seesAny({".", "[", "("})) {
            if (m_cursor.sees("(")) {
                value = withArguments(node(Kind::Unsupported, "a call of a computed value"));
            } else if (m_cursor.take().text == "[") {
                value = bracketed(std::move(value));
            } else if (m_cursor.sees("(", 1)) {
                value = withArguments(node(Kind::Method, m_cursor.word(), std::move(value)));
            } else {
                Expression key =
                    m_cursor.sees(Lexeme::Kind::Number) ? number() : constant(m_cursor.word());
                value = node(Kind::Subscript, "", std::move(value), std::move(key));
            }
        }
        return value;
    }

    Expression bracketed(Expression container) {
        const auto bound = [&] {
            return m_cursor.seesAny({":", "]"}) ? Expression() : conditional();
        };
        Expression result = node(Kind::Subscript, "", std::move(container), bound());
        if (m_cursor.skip(":")) {
            result.kind = Kind::Slice;
            addOperand(result, bound());
            addOperand(result, m_cursor.skip(":") ? bound() : Expression());
        }
        m_cursor.expect("]");
        return result;
    }

    Expression primary() {
        if (m_cursor.sees(Lexeme::Kind::String)) {
            std::string text;
            while (m_cursor.sees(Lexeme::Kind::String)) {
                text += m_cursor.take().text;
            }
            return constant(text);
        }
        if (m_cursor.sees(Lexeme::Kind::Number)) {
            return number();
        }
        if (m_cursor.sees(Lexeme::Kind::Word)) {
            return named(m_cursor.take().text);
        }
        if (m_cursor.skip("(")) {
            Expression list{Kind::ListLiteral};
            const bool isTuple = separated(")", [&] { addOperand(list, conditional()); });
            return isTuple || list.operands.empty() ? std::move(list) : std::move(list.operands[0]);
        }
        return collection();
    }

    Expression collection() {
        const bool isDict = m_cursor.skip("{");
        if (!isDict && !m_cursor.skip("[")) {
            m_cursor.missing("a value");
        }
        Expression result{isDict ? Kind::DictLiteral : Kind::ListLiteral};
        separated(isDict ? "}" : "]", [&] {
            addOperand(result, conditional());
            if (isDict) {
                m_cursor.expect(":");
                addOperand(result, conditional());
            }
        });
        return result;
    }

    Expression number() {
        const std::string& text = m_cursor.take().text;
        std::int64_t value = 0;
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        if (error != std::errc() || end != text.data() + text.size()) {
            return node(Kind::Unsupported, "the number " + text);
        }
        return constant(value);
    }

    Expression named(const std::string& name) {
        if (name == "true" || name == "True" || name == "false" || name == "False") {
            return constant(name.ends_with("rue"));
        }
        if (name == "none" || name == "None") {
            return constant(Value::none());
        }
        return withArguments(node(m_cursor.sees("(") ? Kind::Function : Kind::Variable, name));
    }

    /// Adds the arguments in parentheses, if any follow.
    Expression withArguments(Expression call) {
        if (m_cursor.skip("(")) {
            separated(")", [&] {
                if (m_cursor.skip("*") || m_cursor.skip("**")) {
                    call.kind = Kind::Unsupported;
                    call.name = "arguments that are unpacked with \"*\" or \"**\"";
                } else if (!call.keywords.empty() || m_cursor.sees("=", 1)) {
                    call.keywords.push_back(m_cursor.word());
                    m_cursor.expect("=");
                }
                addOperand(call, conditional());
            });
        }
        return call;
    }

    /// Reads items up to and with `closing`, and tells whether there was a comma.
    template <typename ReadItem>
    bool separated(std::string_view closing, const ReadItem& readItem) {
        bool comma = false;
        while (!m_cursor.sees(closing)) {
            readItem();
            if (!m_cursor.skip(",")) {
                break;
            }
            comma = true;
        }
        m_cursor.expect(closing);
        return comma;
    }

    Cursor& m_cursor;
};

} // namespace

Expression constant(Value value) {
    return {.constant = std::move(value)};
}

Expression parseExpression(Cursor& cursor) {
    return ExpressionParser(cursor).conditional();
}

Expression parseUnconditional(Cursor& cursor) {
    return ExpressionParser(cursor).disjunction();
}

} // namespace headway::jinja
