#include "core/base/format.h"
#include "core/text/jinja/builtins.h"
#include "core/text/jinja/failure.h"
#include "core/text/jinja/operators.h"
#include "core/text/jinja/printing.h"
#include "core/text/jinja/turned_down.h"

#include <algorithm>
#include <clocale>
#include <ctime>

namespace headway::jinja {
namespace {

Value raiseException(const Value& /*self*/, const List& arguments) {
    throw TurnedDown(concat("The model's chat template turns this conversation down: \"",
                            toText(arguments[0]), "\"."),
                     "Change the conversation, or choose another prompt template.");
}

/// In English whatever the user's locale, as the model saw dates in training.
Value formatNow(const Value& /*self*/, const List& arguments) {
    const std::time_t now = std::time(nullptr);
    std::tm local{};
    localtime_r(&now, &local);
    locale_t english = newlocale(LC_ALL_MASK, "C", nullptr);
    std::string text(arguments[0].text().size() + 256, '\0');
    text.resize(strftime_l(text.data(), text.size(), arguments[0].text().c_str(), &local, english));
    freelocale(english);
    return text;
}

Value range(const Value& /*self*/, const List& arguments) {
    const bool fromZero = arguments[1].isAbsent();
    const std::int64_t stop = arguments[fromZero ? 0 : 1].integer();
    const std::int64_t step = arguments[2].isAbsent() ? 1 : arguments[2].integer();
    if (step == 0) {
        fail("asks for a range with a step of zero");
    }
    List numbers;
    for (Value i = fromZero ? std::int64_t{0} : arguments[0].integer();
         step > 0 ? i.integer() < stop : i.integer() > stop; i = applyOperator("+", i, step)) {
        numbers.push_back(i);
        checkSize(numbers.size() * sizeof(Value));
    }
    return numbers;
}

const std::vector<Builtin>& functions() {
    static const std::vector<Builtin> table{
        {"raise_exception", {"message"}, raiseException},
        {"range", {"start", "stop", "step"}, range},
        {"strftime_now", {"format"}, formatNow},
    };
    return table;
}

} // namespace

Value callFunction(const std::string& name, const Arguments& arguments) {
    if (name == "namespace" || name == "dict") {
        if (!arguments.positional.empty()) {
            refuse("an unnamed argument of \"" + name + "\"");
        }
        return name == "dict" ? Value(arguments.named) : Value::newNamespace(arguments.named);
    }
    return callBuiltin(functions(), "function", name, {}, arguments);
}

bool isFunction(std::string_view name) {
    return std::ranges::count(functions(), name, &Builtin::name) > 0;
}

} // namespace headway::jinja
