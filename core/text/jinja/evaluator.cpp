#include "core/text/jinja/evaluator.h"

#include "core/text/jinja/builtins.h"
#include "core/text/jinja/failure.h"
#include "core/text/jinja/operators.h"
#include "core/text/jinja/printing.h"

#include <map>

namespace headway::jinja {
namespace {

/// The template has one, and so has each pass of a loop and each call of a macro.
struct Scope {
    const Scope* outer = nullptr;
    Dict variables;

    const Value* find(const std::string& name) const {
        const Value* value = lookUp(variables, name);
        return value != nullptr || outer == nullptr ? value : outer->find(name);
    }

    /// Several names take one element each.
    void set(const std::vector<std::string>& names, const Value& value) {
        const List parts = names.size() == 1 ? List(1, value) : value.elements();
        if (parts.size() != names.size()) {
            fail("unpacks " + std::to_string(parts.size()) + " values into " +
                 std::to_string(names.size()) + " names");
        }
        for (std::size_t i = 0; i < names.size(); ++i) {
            assign(variables, names[i], parts[i]);
        }
    }
};

Value loopState(const List& items, std::int64_t index) {
    const std::int64_t length = std::ssize(items);
    return Dict{{"index0", index},
                {"index", index + 1},
                {"revindex0", length - index - 1},
                {"revindex", length - index},
                {"first", index == 0},
                {"last", index + 1 == length},
                {"length", length},
                {"previtem", index > 0 ? items[index - 1] : Value()},
                {"nextitem", index + 1 < length ? items[index + 1] : Value()}};
}

class Evaluator {
public:
    explicit Evaluator(const Dict& variables) : m_top{nullptr, variables} {}

    std::string render(const Block& program) { return capture(program, m_top); }

private:
    enum class Flow { Next, Break, Continue };

    std::string capture(const Block& block, Scope& scope) {
        std::string output;
        if (run(block, scope, output) != Flow::Next) {
            fail("has \"break\" or \"continue\" outside a loop");
        }
        return output;
    }

    Flow run(const Block& block, Scope& scope, std::string& output) {
        const Descent descent(m_depth);
        for (const Statement& statement : block) {
            countStep(0);
            if (const Flow flow = run(statement, scope, output); flow != Flow::Next) {
                return flow;
            }
            checkSize(output.size());
        }
        return Flow::Next;
    }

    Flow run(const Statement& statement, Scope& scope, std::string& output) {
        using Kind = Statement::Kind;
        Scope inner{&scope};
        const auto assigned = [&] {
            return statement.blocks.empty() ? value(statement.expressions[0], scope)
                                            : Value(capture(statement.blocks[0], inner));
        };
        switch (statement.kind) {
        case Kind::Print:
            output += toText(value(statement.expressions[0], scope));
            break;
        case Kind::If:
            for (std::size_t i = 0; i < statement.blocks.size(); ++i) {
                if (value(statement.expressions[i], scope).truth()) {
                    return run(statement.blocks[i], scope, output);
                }
            }
            break;
        case Kind::For:
            return loop(statement, scope, output);
        case Kind::Set:
            scope.set(statement.names, assigned());
            break;
        case Kind::SetMember:
            variable(statement.names[0], scope).setMember(statement.names[1], assigned());
            break;
        case Kind::Macro:
            if (&scope != &m_top) {
                refuse("a macro that is defined inside a loop or another macro");
            }
            m_macros[statement.names.back()] = &statement;
            break;
        case Kind::Scope:
            return run(statement.blocks[0], inner, output);
        case Kind::Break:
            return Flow::Break;
        case Kind::Continue:
            return Flow::Continue;
        }
        return Flow::Next;
    }

    Flow loop(const Statement& statement, const Scope& scope, std::string& output) {
        List items;
        for (const Value& item : value(statement.expressions[0], scope).elements()) {
            Scope pass{&scope};
            pass.set(statement.names, item);
            if (value(statement.expressions[1], pass).truth()) {
                items.push_back(item);
            }
        }
        // Jinja runs the `else` block unless some pass reached the end of the body.
        bool completed = false;
        for (std::int64_t i = 0; i < std::ssize(items); ++i) {
            Scope pass{&scope, {{"loop", loopState(items, i)}}};
            pass.set(statement.names, items[i]);
            const Flow flow = run(statement.blocks[0], pass, output);
            completed = completed || flow == Flow::Next;
            if (flow == Flow::Break) {
                break;
            }
        }
        Scope inner{&scope};
        return completed ? Flow::Next : run(statement.blocks[1], inner, output);
    }

    /// A function is no value here, so its bare name only shows that it is defined.
    Value variable(const std::string& name, const Scope& scope) const {
        if (const Value* found = scope.find(name)) {
            return *found;
        }
        return isFunction(name) || m_macros.contains(name) ? Value(true) : Value();
    }

    Value value(const Expression& expression, const Scope& scope) {
        const Descent descent(m_depth);
        Value result = compute(expression, scope);
        countStep(result.weight());
        return result;
    }

    Value compute(const Expression& expression, const Scope& scope) {
        using Kind = Expression::Kind;
        const auto operand = [&](std::size_t i) { return value(expression.operands[i], scope); };
        switch (expression.kind) {
        case Kind::Constant:
            return expression.constant;
        case Kind::Unsupported:
            refuse(expression.name);
        case Kind::Variable:
            return variable(expression.name, scope);
        case Kind::Not:
            return !operand(0).truth();
        case Kind::And:
        case Kind::Or: {
            const Value left = operand(0);
            return left.truth() == (expression.kind == Kind::Or) ? left : operand(1);
        }
        case Kind::Conditional:
            return operand(operand(1).truth() ? 0 : 2);
        default:
            return combine(expression, operands(expression, scope));
        }
    }

    Arguments operands(const Expression& expression, const Scope& scope) {
        Arguments result;
        const std::size_t unnamed = expression.operands.size() - expression.keywords.size();
        for (std::size_t i = 0; i < expression.operands.size(); ++i) {
            Value operand = value(expression.operands[i], scope);
            if (i < unnamed) {
                result.positional.push_back(std::move(operand));
            } else {
                assign(result.named, expression.keywords[i - unnamed], operand);
            }
        }
        return result;
    }

    /// For the kinds that need all their operands.
    Value combine(const Expression& expression, Arguments arguments) {
        using Kind = Expression::Kind;
        const std::string& name = expression.name;
        const List& values = arguments.positional;
        switch (expression.kind) {
        case Kind::ListLiteral:
            return values;
        case Kind::DictLiteral: {
            Dict entries;
            for (std::size_t i = 0; i < values.size(); i += 2) {
                assign(entries, values[i].text(), values[i + 1]);
            }
            return entries;
        }
        case Kind::Subscript:
            return subscript(values[0], values[1]);
        case Kind::Slice:
            return slice(values[0], values[1], values[2], values[3]);
        case Kind::Operator:
            return applyOperator(name, values[0], values[1]);
        case Kind::Function:
            return m_macros.contains(name) ? callMacro(*m_macros[name], arguments)
                                           : callFunction(name, arguments);
        case Kind::Method:
            return callMethod(name, arguments.takeFirst(), arguments);
        case Kind::Filter:
            return applyFilter(name, arguments.takeFirst(), arguments);
        default:
            return applyTest(name, arguments.takeFirst(), arguments);
        }
    }

    Value callMacro(const Statement& macro, const Arguments& arguments) {
        const std::vector<std::string> parameters(macro.names.begin(), macro.names.end() - 1);
        const List values =
            bindArguments(arguments, parameters, "the macro \"" + macro.names.back() + "\"");
        Scope scope{&m_top};
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            const bool given = i < arguments.positional.size() ||
                               lookUp(arguments.named, parameters[i]) != nullptr;
            assign(scope.variables, parameters[i],
                   given ? values[i] : value(macro.expressions[i], scope));
        }
        return capture(macro.blocks[0], scope);
    }

    Scope m_top;
    std::map<std::string, const Statement*> m_macros;
    int m_depth = 0;
};

} // namespace

std::string evaluate(const Block& program, const Dict& variables) {
    startCountingWork();
    return Evaluator(variables).render(program);
}

} // namespace headway::jinja
