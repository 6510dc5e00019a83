#include "core/text/jinja/value.h"

#include "core/text/jinja/failure.h"
#include "core/text/unicode.h"

#include <algorithm>
#include <array>

namespace headway::jinja {
namespace {

std::string nameOfType(Value::Type type) {
    constexpr std::array names{"an undefined value", "none",   "a boolean",    "a number",
                               "a string",           "a list", "a dictionary", "a namespace"};
    return names.at(static_cast<std::size_t>(type));
}

/// A dictionary is searched from its start.
void countSearch(const Dict& entries, std::string_view key) {
    constexpr std::size_t bytesPerEntry = 4;
    countWork(bytesPerEntry * entries.size() + key.size());
}

} // namespace

struct Value::Content {
    std::string text;
    List items;
    Dict entries;
    std::size_t weight = 0;
    int depth = 0;
};

Value::Value(bool truth) : m_type(Type::Boolean), m_number(truth ? 1 : 0) {}

Value::Value(std::int64_t number) : m_type(Type::Integer), m_number(number) {}

Value::Value(std::string text) : m_type(Type::Text), m_content(std::make_shared<Content>()) {
    checkSize(text.size());
    m_content->weight = text.size();
    m_content->text = std::move(text);
}

Value::Value(List items) : m_type(Type::Sequence), m_content(std::make_shared<Content>()) {
    for (const Value& item : items) {
        adopt(item);
    }
    m_content->items = std::move(items);
}

Value::Value(Dict entries) : m_type(Type::Mapping), m_content(std::make_shared<Content>()) {
    for (const auto& [key, value] : entries) {
        m_content->weight += key.size();
        adopt(value);
    }
    m_content->entries = std::move(entries);
}

Value Value::none() {
    Value result;
    result.m_type = Type::None;
    return result;
}

Value Value::newNamespace(const Dict& entries) {
    Value result(entries);
    result.m_type = Type::Namespace;
    return result;
}

/// With namespaces kept out of other values, no value can come to contain itself.
void Value::adopt(const Value& part) {
    if (part.is(Type::Namespace)) {
        refuse("a namespace inside another value");
    }
    m_content->weight += part.weight();
    m_content->depth = std::max(m_content->depth, part.m_content ? part.m_content->depth + 1 : 1);
    checkSize(m_content->weight);
    checkNesting(m_content->depth);
}

std::string Value::typeName() const {
    return nameOfType(m_type);
}

std::size_t Value::weight() const {
    return sizeof(Value) + (m_content ? m_content->weight : 0);
}

void Value::expect(Type type) const {
    if (!is(type)) {
        fail("has " + typeName() + " where it needs " + nameOfType(type));
    }
}

std::int64_t Value::integer() const {
    if (!isNumber()) {
        expect(Type::Integer);
    }
    return m_number;
}

const std::string& Value::text() const {
    expect(Type::Text);
    return m_content->text;
}

const List& Value::list() const {
    expect(Type::Sequence);
    return m_content->items;
}

const Dict& Value::dict() const {
    expect(Type::Mapping);
    return m_content->entries;
}

bool Value::truth() const {
    return m_content ? m_content->weight > 0 || is(Type::Namespace) : m_number != 0;
}

List Value::elements() const {
    List result;
    if (is(Type::Text)) {
        checkSize(text().size() * sizeof(Value));
        countWork(text().size() * sizeof(Value));
        for (const std::string_view character : characters(text())) {
            result.emplace_back(std::string(character));
        }
    } else if (is(Type::Mapping)) {
        for (const auto& entry : dict()) {
            result.emplace_back(entry.first);
        }
    } else if (!is(Type::Undefined)) {
        result = list();
    }
    return result;
}

Value Value::member(std::string_view key) const {
    if (is(Type::Undefined)) {
        fail("asks an undefined value for \"" + std::string(key) + "\"");
    }
    const Value* found = m_content ? lookUp(m_content->entries, key) : nullptr;
    return found != nullptr ? *found : Value();
}

void Value::setMember(const std::string& key, const Value& value) const {
    expect(Type::Namespace);
    if (value.is(Type::Namespace)) {
        refuse("a namespace inside another value");
    }
    assign(m_content->entries, key, value);
}

bool Value::operator==(const Value& other) const {
    if (isNumber() && other.isNumber()) {
        return m_number == other.m_number;
    }
    if (m_type != other.m_type) {
        return false;
    }
    switch (m_type) {
    case Type::Text:
        return text() == other.text();
    case Type::Sequence:
        return list() == other.list();
    case Type::Mapping:
        return dict().size() == other.dict().size() &&
               std::ranges::all_of(dict(), [&](const auto& entry) {
                   const Value* same = lookUp(other.dict(), entry.first);
                   return same != nullptr && *same == entry.second;
               });
    default:
        return m_content == other.m_content;
    }
}

const Value* lookUp(const Dict& entries, std::string_view key) {
    countSearch(entries, key);
    for (const auto& [name, value] : entries) {
        if (name == key) {
            return &value;
        }
    }
    return nullptr;
}

void assign(Dict& entries, const std::string& key, const Value& value) {
    countSearch(entries, key);
    for (auto& [name, old] : entries) {
        if (name == key) {
            old = value;
            return;
        }
    }
    entries.emplace_back(key, value);
}

} // namespace headway::jinja
