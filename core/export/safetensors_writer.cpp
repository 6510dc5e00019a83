#include "core/export/safetensors_writer.h"

#include "core/base/json.h"

#include <algorithm>

namespace headway {
namespace {

template <typename T>
void writeRaw(std::ostream& out, const T* values, std::int64_t count) {
    out.write(reinterpret_cast<const char*>(values), count * static_cast<std::int64_t>(sizeof(T)));
}

} // namespace

void SafetensorsWriter::add(const std::string& name, const Array& array) {
    addSwapped(name, array, 1, 1, array.shape);
}

void SafetensorsWriter::add(const std::string& name, const std::vector<std::int64_t>& values) {
    m_entries.push_back({name, "I64", {std::ssize(values)}, 8, [&values](std::ostream& out) {
                             writeRaw(out, values.data(), std::ssize(values));
                         }});
}

void SafetensorsWriter::add(const std::string& name, const Shape& shape, const float* values) {
    m_entries.push_back(
        {name, "F32", shape, 4, [values, count = elementCount(shape)](std::ostream& out) {
             writeRaw(out, values, count);
         }});
}

void SafetensorsWriter::addSwapped(const std::string& name, const Array& array, std::int64_t a,
                                   std::int64_t b, const Shape& shape) {
    m_entries.push_back({name, "F32", shape, 4, [&array, a, b](std::ostream& out) {
                             const std::int64_t run = std::ssize(array.values) / (a * b);
                             for (std::int64_t j = 0; j < b; ++j) {
                                 for (std::int64_t i = 0; i < a; ++i) {
                                     writeRaw(out, &array.values[(i * b + j) * run], run);
                                 }
                             }
                         }});
}

void SafetensorsWriter::write(const Path& file) const {
    // Wide types first and a padded header keep every tensor aligned for readers that map the file.
    std::vector<Entry> entries = m_entries;
    std::stable_sort(entries.begin(), entries.end(), [](const Entry& a, const Entry& b) {
        return a.elementBytes > b.elementBytes;
    });
    Json header{{"__metadata__", m_metadata}};
    std::int64_t offset = 0;
    for (const Entry& entry : entries) {
        const std::int64_t end = offset + elementCount(entry.shape) * entry.elementBytes;
        header[entry.name] = {
            {"dtype", entry.dtype}, {"shape", entry.shape}, {"data_offsets", {offset, end}}};
        offset = end;
    }
    std::string text = dumpJson(header);
    text.resize((text.size() + 7) / 8 * 8, ' ');

    streamToFile(file, [&](std::ostream& out) {
        const std::uint64_t length = text.size();
        writeRaw(out, &length, 1);
        out << text;
        for (const Entry& entry : entries) {
            entry.write(out);
        }
    });
}

} // namespace headway
