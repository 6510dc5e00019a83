#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace headway::jinja {

class Value;
using List = std::vector<Value>;
/// In the order of insertion.
using Dict = std::vector<std::pair<std::string, Value>>;

/// What a template computes with, behaving as in Python. A tuple is a list, and there are no
/// fractions. Copies are cheap, and only a namespace ever changes.
class Value {
public:
    enum class Type { Undefined, None, Boolean, Integer, Text, Sequence, Mapping, Namespace };

    Value() = default;
    Value(bool truth);
    Value(std::int64_t number);
    Value(std::string text);
    Value(const char* text) = delete;
    Value(List items);
    Value(Dict entries);
    static Value none();
    static Value newNamespace(const Dict& entries);

    Type type() const { return m_type; }
    bool is(Type type) const { return m_type == type; }
    bool isNumber() const { return is(Type::Integer) || is(Type::Boolean); }
    /// Undefined or none, as an argument that was left out.
    bool isAbsent() const { return is(Type::Undefined) || is(Type::None); }
    /// For messages: "a list".
    std::string typeName() const;
    /// Roughly the bytes that it takes written out.
    std::size_t weight() const;

    // These fail on a value of another type.
    std::int64_t integer() const;
    const std::string& text() const;
    const List& list() const;
    const Dict& dict() const;

    bool truth() const;
    /// What a loop visits: elements, keys or characters.
    List elements() const;
    /// Undefined if it has no such key.
    Value member(std::string_view key) const;
    void setMember(const std::string& key, const Value& value) const;

    bool operator==(const Value& other) const;

private:
    struct Content;

    void expect(Type type) const;
    void adopt(const Value& part);

    Type m_type = Type::Undefined;
    std::int64_t m_number = 0;
    std::shared_ptr<Content> m_content;
};

/// Null if the key is absent.
const Value* lookUp(const Dict& entries, std::string_view key);
void assign(Dict& entries, const std::string& key, const Value& value);

} // namespace headway::jinja
