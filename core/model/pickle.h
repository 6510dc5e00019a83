#pragma once

#include "core/base/files.h"

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace headway {

/// One of Python's pickles, of protocol 2 or later, read as inert data: a call is noted, and never
/// made. It knows only the opcodes that a state dict needs.
class Pickle {
public:
    enum class Kind {
        None,
        Integer,
        /// A float, or an integer of more than 64 bits.
        OtherNumber,
        Text,
        /// `text` is "module.name".
        Global,
        /// A list or a tuple.
        Sequence,
        /// Or an OrderedDict. The items are key, value, key, value…
        Dict,
        /// The items are the Global and its arguments.
        Call,
        /// The one item names something that is stored outside the pickle.
        Reference,
    };

    struct Value {
        Kind kind = Kind::None;
        std::int64_t number = 0;
        std::string text;
        /// Places in values(), since values may be shared or contain themselves.
        std::vector<std::size_t> items;
    };

    /// Reads to the pickle's end. Throws InputError, naming `file`, if it is malformed or names a
    /// global that is neither OrderedDict nor `known`.
    Pickle(std::istream& in, const Path& file,
           const std::function<bool(const std::string&)>& known);

    const Value& root() const { return m_values[m_root]; }
    const std::vector<Value>& values() const { return m_values; }
    /// Throws InputError unless there is such an item, and it is of that kind.
    const Value& item(const Value& parent, std::size_t index, Kind kind) const;

private:
    Path m_file;
    std::vector<Value> m_values;
    std::size_t m_root = 0;
};

} // namespace headway
