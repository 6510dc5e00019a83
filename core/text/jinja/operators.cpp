#include "core/text/jinja/operators.h"

#include "core/text/jinja/failure.h"
#include "core/text/jinja/printing.h"
#include "core/text/jinja/strings.h"

#include <algorithm>

namespace headway::jinja {
namespace {

using Type = Value::Type;

std::int64_t arithmetic(std::string_view symbol, std::int64_t left, std::int64_t right) {
    // Within these bounds no result overflows.
    constexpr std::int64_t largest = 3'000'000'000;
    if (std::min(left, right) < -largest || std::max(left, right) > largest) {
        refuse("arithmetic beyond three billion");
    }
    if (symbol == "+" || symbol == "-") {
        return symbol == "+" ? left + right : left - right;
    }
    if (symbol == "*") {
        return left * right;
    }
    if (symbol != "//" && symbol != "%") {
        refuse("the operator \"" + std::string(symbol) + "\"");
    }
    if (right == 0) {
        fail("divides by zero");
    }
    // Python rounds down, and C++ towards zero.
    const std::int64_t remainder = (left % right + right) % right;
    return symbol == "%" ? remainder : (left - remainder) / right;
}

/// The elements as a value of the same type as `model`.
Value rebuilt(const Value& model, List elements) {
    return model.is(Type::Text) ? Value(joined(elements, "")) : Value(std::move(elements));
}

std::string repeated(const std::string& text, std::int64_t count) {
    std::string result;
    for (std::int64_t i = 0; i < count && !text.empty(); ++i) {
        result += text;
        checkSize(result.size());
    }
    return result;
}

bool contains(const Value& container, const Value& part) {
    if (container.is(Type::Text)) {
        return placeOf(part.text(), container.text()) != std::string::npos;
    }
    const List elements = container.elements();
    return std::find(elements.begin(), elements.end(), part) != elements.end();
}

bool less(const Value& left, const Value& right) {
    return left.is(Type::Text) ? left.text() < right.text() : left.integer() < right.integer();
}

} // namespace

Value applyOperator(std::string_view symbol, const Value& left, const Value& right) {
    if (symbol == "==" || symbol == "!=") {
        return (left == right) == (symbol == "==");
    }
    if (symbol == "<" || symbol == ">=") {
        return less(left, right) == (symbol == "<");
    }
    if (symbol == ">" || symbol == "<=") {
        return less(right, left) == (symbol == ">");
    }
    if (symbol == "in" || symbol == "not in") {
        return contains(right, left) == (symbol == "in");
    }
    if (symbol == "~") {
        return toText(left) + toText(right);
    }
    if (left.isNumber() && right.isNumber()) {
        return arithmetic(symbol, left.integer(), right.integer());
    }
    if (symbol == "+" && left.is(Type::Text)) {
        return left.text() + right.text();
    }
    if (symbol == "+" && left.is(Type::Sequence)) {
        List both = left.list();
        both.insert(both.end(), right.list().begin(), right.list().end());
        return both;
    }
    if (symbol == "*" && left.is(Type::Text)) {
        return repeated(left.text(), right.integer());
    }
    refuse("\"" + std::string(symbol) + "\" on " + left.typeName() + " and " + right.typeName());
}

Value subscript(const Value& container, const Value& key) {
    if (key.is(Type::Text) || container.is(Type::Undefined)) {
        return container.member(toText(key));
    }
    if (container.is(Type::Text)) {
        return subscript(container.elements(), key);
    }
    if (!container.is(Type::Sequence) || !key.isNumber()) {
        return {};
    }
    const List& items = container.list();
    const std::int64_t index = key.integer() + (key.integer() < 0 ? std::ssize(items) : 0);
    return index >= 0 && index < std::ssize(items) ? items[index] : Value();
}

Value slice(const Value& sequence, const Value& start, const Value& stop, const Value& step) {
    const List items = sequence.is(Type::Text) ? sequence.elements() : sequence.list();
    const std::int64_t size = std::ssize(items);
    const std::int64_t stride =
        step.isAbsent() ? 1 : std::clamp(step.integer(), -size - 1, size + 1);
    if (stride == 0) {
        fail("slices with a step of zero");
    }
    const bool forward = stride > 0;
    const std::int64_t low = forward ? 0 : -1;
    const std::int64_t high = low + size;
    const auto position = [&](const Value& bound, std::int64_t ifAbsent) {
        if (bound.isAbsent()) {
            return ifAbsent;
        }
        return std::clamp(bound.integer() + (bound.integer() < 0 ? size : 0), low, high);
    };
    const std::int64_t end = position(stop, forward ? high : low);
    List picked;
    for (auto i = position(start, forward ? low : high); forward ? i < end : i > end; i += stride) {
        picked.push_back(items[i]);
    }
    return rebuilt(sequence, std::move(picked));
}

} // namespace headway::jinja
