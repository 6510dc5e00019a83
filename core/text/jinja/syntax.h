#pragma once

#include "core/text/jinja/value.h"

namespace headway::jinja {

struct Expression {
    enum class Kind {
        Constant,
        Unsupported, ///< Refused as `name` if it is ever reached.
        Variable,
        ListLiteral,
        DictLiteral, ///< Operands: key, value, key, value...
        Subscript,   ///< Container, key. Also `container.key`.
        Slice,       ///< Sequence, start, stop, step.
        Operator,    ///< Left, right; `name` is the symbol.
        Not,
        And,
        Or,
        Conditional, ///< Value, condition, alternative.
        Function,    ///< Arguments.
        Method,      ///< Subject, then arguments; so too a filter and a test.
        Filter,
        Test,
    };

    Kind kind = Kind::Constant;
    std::string name;
    std::vector<Expression> operands;
    /// The names of the last operands, for arguments given by name.
    std::vector<std::string> keywords;
    Value constant;
    /// Of the tree below. A chain of operators makes a tall one with no recursion in the parser.
    int height = 1;
};

struct Statement;
using Block = std::vector<Statement>;

struct Statement {
    enum class Kind {
        Print,     ///< One expression, which for plain text is a constant.
        If,        ///< A condition for each block; that of `else` is true.
        For,       ///< Targets; the sequence and the filter; the body and the `else` block.
        Set,       ///< Targets; one expression, or one block whose output is the value.
        SetMember, ///< The same, but the names are a namespace and its member.
        Macro,     ///< Parameters, then its own name; a default for each parameter; the body.
        Scope,     ///< One block with its own variables.
        Break,
        Continue,
    };

    Kind kind;
    std::vector<std::string> names;
    std::vector<Expression> expressions;
    std::vector<Block> blocks;
};

} // namespace headway::jinja
