#include "core/text/jinja/builtins.h"
#include "core/text/jinja/failure.h"
#include "core/text/jinja/operators.h"
#include "core/text/jinja/printing.h"
#include "core/text/jinja/strings.h"
#include "core/text/unicode.h"

namespace headway::jinja {
namespace {

using Type = Value::Type;

/// `path` may lead through several levels: "function.name".
Value attribute(Value value, const Value& path) {
    if (!path.is(Type::Text)) {
        return path.isAbsent() ? value : subscript(value, path);
    }
    countStep(path.weight());
    for (const Value& step : split(path.text(), std::string("."), {})) {
        value = subscript(value, step);
    }
    return value;
}

/// For select, reject, selectattr and rejectattr, whose last arguments are their test's.
Value select(const std::string& name, const Value& self, Arguments arguments) {
    const Value path = name.ends_with("attr") ? arguments.takeFirst() : Value();
    const Value test = arguments.takeFirst();
    List kept;
    for (const Value& item : self.truth() ? self.elements() : List()) {
        const Value tested = attribute(item, path);
        const bool passes =
            test.isAbsent() ? tested.truth() : applyTest(test.text(), tested, arguments);
        if (passes == name.starts_with("select")) {
            kept.push_back(item);
        }
    }
    return kept;
}

Value map(const Value& self, Arguments arguments) {
    const Value filter = arguments.takeFirst();
    const Value path = filter.isAbsent()
                           ? bindArguments(arguments, {"attribute"}, "the filter \"map\"").front()
                           : Value();
    if (filter == std::string("map")) {
        refuse("\"map\" within \"map\"");
    }
    List results;
    std::size_t size = 0;
    for (const Value& item : self.truth() ? self.elements() : List()) {
        results.push_back(filter.isAbsent() ? attribute(item, path)
                                            : applyFilter(filter.text(), item, arguments));
        checkSize(size += results.back().weight());
    }
    return results;
}

Value length(const Value& self, const List& /*arguments*/) {
    return std::int64_t{self.is(Type::Text) ? std::ssize(characters(self.text()))
                                            : std::ssize(self.elements())};
}

Value orDefault(const Value& self, const List& arguments) {
    if (arguments[1].truth() ? self.truth() : !self.is(Type::Undefined)) {
        return self;
    }
    return arguments[0].is(Type::Undefined) ? std::string() : arguments[0];
}

Value join(const Value& self, const List& arguments) {
    List items = self.elements();
    for (Value& item : items) {
        item = attribute(item, arguments[1]);
    }
    return joined(items, toText(arguments[0]));
}

Value reverse(const Value& self, const List& /*arguments*/) {
    return slice(self.is(Type::Text) ? self : self.elements(), {}, {}, std::int64_t{-1});
}

Value title(const Value& self, const List& /*arguments*/) {
    return titled(toText(self), [](std::string_view character) {
        return isPythonSpace(firstUnit(character).code) ||
               character.find_first_of("-({[<") != std::string_view::npos;
    });
}

/// With the parameters of transformers' filter, which replaces Jinja's.
Value json(const Value& self, const List& arguments) {
    JsonStyle style{.asciiOnly = arguments[0].truth()};
    if (!arguments[1].isAbsent()) {
        style.indent = arguments[1].integer();
    }
    return toJson(self, style);
}

/// A filter that is the string method of the same meaning, applied to the value's text.
Value onText(const std::string& method, const Value& self, const List& arguments) {
    return callMethod(method, toText(self), {arguments, {}});
}

const std::vector<Builtin>& filters() {
    using Self = const Value&;
    using Given = const List&;
    static const std::vector<Builtin> table{
        {"capitalize", {}, [](Self s, Given a) { return onText("capitalize", s, a); }},
        {"count", {}, length},
        {"d", {"default_value", "boolean"}, orDefault},
        {"default", {"default_value", "boolean"}, orDefault},
        {"first", {}, [](Self s, Given) { return subscript(s.elements(), std::int64_t{0}); }},
        {"items",
         {},
         [](Self s, Given) { return callMethod("items", s.is(Type::Undefined) ? Dict() : s, {}); }},
        {"join", {"d", "attribute"}, join},
        {"last", {}, [](Self s, Given) { return subscript(s.elements(), std::int64_t{-1}); }},
        {"length", {}, length},
        {"list", {}, [](Self s, Given) { return Value(s.elements()); }},
        {"lower", {}, [](Self s, Given a) { return onText("lower", s, a); }},
        {"replace",
         {"old", "new", "count"},
         [](Self s, Given a) { return onText("replace", s, a); }},
        {"reverse", {}, reverse},
        {"string", {}, [](Self s, Given) { return Value(toText(s)); }},
        {"title", {}, title},
        {"tojson", {"ensure_ascii", "indent"}, json},
        {"trim", {"chars"}, [](Self s, Given a) { return onText("strip", s, a); }},
        {"upper", {}, [](Self s, Given a) { return onText("upper", s, a); }},
    };
    return table;
}

} // namespace

Value applyFilter(const std::string& name, const Value& self, const Arguments& arguments) {
    if (name == "select" || name == "reject" || name == "selectattr" || name == "rejectattr") {
        return select(name, self, arguments);
    }
    if (name == "map") {
        return map(self, arguments);
    }
    return callBuiltin(filters(), "filter", name, self, arguments);
}

} // namespace headway::jinja
