#pragma once

#include "core/base/array.h"
#include "core/base/files.h"

namespace headway {

/// A steering vector in a safetensors file, from `export vectors` or from another program.
struct VectorFile {
    Array shift; ///< [L, H, d], or [L, D] in the residual stream.
    /// What it was made for. Each is empty if the file does not say.
    std::string model;
    std::string modelFingerprint;
};

/// Reads the tensor `shift`, or the file's only one. Throws InputError, naming the file, unless
/// that has finite values in F16, BF16, F32 or F64, and three axes; or two, if the metadata's
/// `site` is `residual`.
VectorFile readVectorFile(const Path& file);

/// "[12, 12, 64]".
std::string shapeText(const Shape& shape);

} // namespace headway
