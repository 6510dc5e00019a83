#include "core/text/jinja/builtins.h"
#include "core/text/jinja/failure.h"
#include "core/text/jinja/operators.h"

namespace headway::jinja {
namespace {

using Type = Value::Type;

template <Type... Types>
Value hasType(const Value& self, const List& /*arguments*/) {
    return (self.is(Types) || ...);
}

/// Of other values, Python's identity is an accident of its memory.
Value isSame(const Value& self, const List& arguments) {
    const Value& other = arguments[0];
    if (!other.is(Type::Boolean) && !other.is(Type::None)) {
        refuse("the test \"sameas\" with " + other.typeName());
    }
    return self.is(other.type()) && self == other;
}

/// What may follow `is`.
const std::vector<Builtin>& tests() {
    using Self = const Value&;
    using Given = const List&;
    // Jinja's undefined value acts as an empty sequence.
    constexpr auto isSequence = hasType<Type::Text, Type::Sequence, Type::Mapping, Type::Undefined>;
    constexpr auto equals = [](Self s, Given a) { return Value(s == a[0]); };
    constexpr auto differs = [](Self s, Given a) { return Value(s != a[0]); };
    static const std::vector<Builtin> table{
        {"!=", {"other"}, differs},
        {"==", {"other"}, equals},
        {"boolean", {}, hasType<Type::Boolean>},
        {"defined", {}, [](Self s, Given) { return Value(!s.is(Type::Undefined)); }},
        {"eq", {"other"}, equals},
        {"equalto", {"other"}, equals},
        {"even", {}, [](Self s, Given) { return Value(s.integer() % 2 == 0); }},
        {"false", {}, [](Self s, Given) { return Value(s.is(Type::Boolean) && !s.truth()); }},
        {"in", {"seq"}, [](Self s, Given a) { return applyOperator("in", s, a[0]); }},
        {"integer", {}, hasType<Type::Integer>},
        {"iterable", {}, isSequence},
        {"mapping", {}, hasType<Type::Mapping>},
        {"ne", {"other"}, differs},
        {"none", {}, hasType<Type::None>},
        {"number", {}, hasType<Type::Integer, Type::Boolean>},
        {"odd", {}, [](Self s, Given) { return Value(s.integer() % 2 != 0); }},
        {"sameas", {"other"}, isSame},
        {"sequence", {}, isSequence},
        {"string", {}, hasType<Type::Text>},
        {"true", {}, [](Self s, Given) { return Value(s.is(Type::Boolean) && s.truth()); }},
        {"undefined", {}, hasType<Type::Undefined>},
    };
    return table;
}

} // namespace

bool applyTest(const std::string& name, const Value& self, const Arguments& arguments) {
    return callBuiltin(tests(), "test", name, self, arguments).truth();
}

} // namespace headway::jinja
