#pragma once

#include "core/base/array.h"
#include "core/base/files.h"

#include <map>
#include <string>

namespace headway {

/// What llama.cpp adds to the output of each block, at every position.
struct ControlVector {
    /// [L, D]. Row 0 is zero, since llama.cpp refuses a file with a vector for block 0.
    Array directions;
    /// The file's text fields, by key.
    std::map<std::string, std::string> fields;

    bool operator==(const ControlVector&) const = default;
};

/// From what the steering adds in each layer, [L, D] with L > 1, in a model of that `family`. Layer
/// 0's share is added to layer 1's.
ControlVector controlVectorOf(Array added, const std::string& family);

/// The bytes of a GGUF file, version 3.
std::string encodeGguf(const ControlVector& vector);
/// Reads what encodeGguf writes. Throws Error for anything else.
ControlVector decodeGguf(std::string_view bytes);

/// Whether the file begins as any program's control vector does.
bool isControlVector(const Path& file);

} // namespace headway
