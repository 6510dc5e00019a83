#pragma once

#include "core/base/array.h"
#include "core/base/files.h"

#include <functional>
#include <map>
#include <ostream>
#include <string>
#include <vector>

namespace headway {

/// Collects tensors and writes them as one safetensors file. It keeps references to what it is
/// given, and copies nothing.
class SafetensorsWriter {
public:
    void add(const std::string& name, const Array& array);
    void add(const std::string& name, const std::vector<std::int64_t>& values);
    void add(const std::string& name, const Shape& shape, const float* values);
    /// Stores [A, B, …], with any axes merged, as [B, A, …] under `shape`. `a` and `b` are the
    /// sizes of the two axes that swap.
    void addSwapped(const std::string& name, const Array& array, std::int64_t a, std::int64_t b,
                    const Shape& shape);
    /// Has `content` write the tensor's bytes when its turn comes, so that they need not be held.
    void addStreamed(const std::string& name, const std::string& dtype, const Shape& shape,
                     std::int64_t elementBytes, std::function<void(std::ostream&)> content) {
        m_entries.push_back({name, dtype, shape, elementBytes, std::move(content)});
    }
    void describe(const std::string& key, const std::string& value) { m_metadata[key] = value; }

    /// Replaces the file whole, or not at all.
    void write(const Path& file) const;

private:
    struct Entry {
        std::string name;
        std::string dtype;
        Shape shape;
        std::int64_t elementBytes;
        std::function<void(std::ostream&)> write;
    };
    std::vector<Entry> m_entries;
    std::map<std::string, std::string> m_metadata;
};

} // namespace headway
