#include "core/text/jinja/builtins.h"

#include "core/text/jinja/failure.h"

#include <algorithm>

namespace headway::jinja {

Value Arguments::takeFirst() {
    if (positional.empty()) {
        return {};
    }
    Value first = positional.front();
    positional.erase(positional.begin());
    return first;
}

List bindArguments(const Arguments& arguments, const std::vector<std::string>& parameters,
                   const std::string& callee) {
    if (arguments.positional.size() > parameters.size()) {
        refuse("argument " + std::to_string(parameters.size() + 1) + " of " + callee);
    }
    List values = arguments.positional;
    values.resize(parameters.size());
    for (const auto& [name, value] : arguments.named) {
        const auto parameter = std::ranges::find(parameters, name);
        if (parameter == parameters.end()) {
            refuse(std::string("the argument \"").append(name).append("\" of ").append(callee));
        }
        values[parameter - parameters.begin()] = value;
    }
    return values;
}

Value callBuiltin(const std::vector<Builtin>& table, const std::string& kind,
                  const std::string& name, const Value& self, const Arguments& arguments) {
    const std::string callee = "the " + kind + " \"" + name + "\"";
    const auto row = std::ranges::find(table, name, &Builtin::name);
    if (row == table.end()) {
        refuse(callee);
    }
    // "select" and "map" hand the same arguments over for each of their items.
    const List values = bindArguments(arguments, row->parameters, callee);
    countStep(0);
    for (const Value& value : values) {
        countWork(value.weight());
    }
    return row->run(self, values);
}

} // namespace headway::jinja
