#pragma once

#include "core/base/array.h"
#include "core/base/files.h"

#include <cstdint>
#include <map>
#include <span>
#include <string>

namespace headway {

/// Where one tensor of a safetensors file lies.
struct StoredTensor {
    Path file;
    std::string dtype; ///< As the format spells it: "F32", "BF16", "I64"…
    Shape shape;
    std::int64_t offset = 0; ///< From the start of the file.
    std::int64_t bytes = 0;

    /// Fills `target`, which holds `bytes` bytes.
    void read(std::span<char> target) const;
};

/// The file's tensors by name. Throws InputError if it is cut short or its header is inconsistent.
std::map<std::string, StoredTensor> readSafetensorsHeader(const Path& file);

} // namespace headway
