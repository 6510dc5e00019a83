#include "core/text/jinja/builtins.h"
#include "core/text/jinja/strings.h"
#include "core/text/unicode.h"

#include <algorithm>

namespace headway::jinja {
namespace {

template <Ends Side>
Value strip(const Value& self, const List& arguments) {
    return stripped(self.text(), arguments[0], Side);
}

/// The argument is one string or a choice of several.
template <Ends Side>
Value hasAffix(const Value& self, const List& arguments) {
    const List& choices = arguments[0].is(Value::Type::Sequence) ? arguments[0].list() : arguments;
    return std::ranges::any_of(choices, [&](const Value& affix) {
        return Side == Ends::Left ? self.text().starts_with(affix.text())
                                  : self.text().ends_with(affix.text());
    });
}

Value title(const Value& self, const List& /*arguments*/) {
    return titled(self.text(), [](std::string_view character) {
        return lowerCase(character) == upperCase(character);
    });
}

Value get(const Value& self, const List& arguments) {
    if (const Value* found = lookUp(self.dict(), arguments[0].text())) {
        return *found;
    }
    return arguments[1].isAbsent() ? Value::none() : arguments[1];
}

Value items(const Value& self, const List& /*arguments*/) {
    List pairs;
    for (const auto& [key, value] : self.dict()) {
        pairs.emplace_back(List{key, value});
    }
    return pairs;
}

Value values(const Value& self, const List& /*arguments*/) {
    List result;
    for (const auto& entry : self.dict()) {
        result.push_back(entry.second);
    }
    return result;
}

const std::vector<Builtin>& methods() {
    using Self = const Value&;
    using Given = const List&;
    static const std::vector<Builtin> table{
        {"capitalize", {}, [](Self s, Given) { return Value(capitalized(s.text())); }},
        {"endswith", {"suffix"}, hasAffix<Ends::Right>},
        {"get", {"key", "default"}, get},
        {"items", {}, items},
        {"join",
         {"iterable"},
         [](Self s, Given a) { return Value(joined(a[0].elements(), s.text())); }},
        {"keys", {}, [](Self s, Given) { return Value(Value(s.dict()).elements()); }},
        {"lower", {}, [](Self s, Given) { return Value(lowerCase(s.text())); }},
        {"lstrip", {"chars"}, strip<Ends::Left>},
        {"replace",
         {"old", "new", "count"},
         [](Self s, Given a) { return Value(replaced(s.text(), a[0].text(), a[1].text(), a[2])); }},
        {"rstrip", {"chars"}, strip<Ends::Right>},
        {"split",
         {"sep", "maxsplit"},
         [](Self s, Given a) { return Value(split(s.text(), a[0], a[1])); }},
        {"startswith", {"prefix"}, hasAffix<Ends::Left>},
        {"strip", {"chars"}, strip<Ends::Both>},
        {"title", {}, title},
        {"upper", {}, [](Self s, Given) { return Value(upperCase(s.text())); }},
        {"values", {}, values},
    };
    return table;
}

} // namespace

Value callMethod(const std::string& name, const Value& self, const Arguments& arguments) {
    return callBuiltin(methods(), "method", name, self, arguments);
}

} // namespace headway::jinja
