#pragma once

#include "core/text/jinja/value.h"

namespace headway::jinja {

struct Arguments {
    List positional;
    Dict named;

    /// Removes the first positional one; undefined if there is none.
    Value takeFirst();
};

/// One value for each parameter, undefined where none was given. `callee` is for messages.
List bindArguments(const Arguments& arguments, const std::vector<std::string>& parameters,
                   const std::string& callee);

/// A row in the table of filters, tests, methods or functions.
struct Builtin {
    std::string_view name;
    std::vector<std::string> parameters;
    Value (*run)(const Value& self, const List& arguments);
};

/// Refuses a name that is not in the table. `kind` is for messages: "filter".
Value callBuiltin(const std::vector<Builtin>& table, const std::string& kind,
                  const std::string& name, const Value& self, const Arguments& arguments);

Value applyFilter(const std::string& name, const Value& self, const Arguments& arguments);
bool applyTest(const std::string& name, const Value& self, const Arguments& arguments);
Value callMethod(const std::string& name, const Value& self, const Arguments& arguments);
Value callFunction(const std::string& name, const Arguments& arguments);
/// Templates ask whether `strftime_now` is defined before they call it.
bool isFunction(std::string_view name);

} // namespace headway::jinja
