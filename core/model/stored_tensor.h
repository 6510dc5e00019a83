#pragma once

#include "core/base/array.h"
#include "core/base/error.h"
#include "core/base/files.h"

#include <cstdint>
#include <iosfwd>
#include <map>
#include <span>
#include <string>

namespace headway {

/// Where one tensor of a weights file lies.
struct StoredTensor {
    Path file;
    std::string dtype; ///< As safetensors spells it: "F32", "BF16", "I64"…
    Shape shape;
    std::int64_t offset = 0; ///< From the start of the file.
    std::int64_t bytes = 0;
    /// In elements. Empty if they lie row by row, with no gaps.
    Shape strides;

    /// Fills `target`, which holds `bytes` bytes, row by row.
    void read(std::span<char> target) const;
};

/// The tensors of a safetensors file, or of PyTorch's if its name ends in ".bin".
std::map<std::string, StoredTensor> readWeightsHeader(const Path& file);
/// Without the model's prefix, and with weight and bias for an old LayerNorm's gamma and beta.
std::string plainName(std::string name, const std::string& prefix);

// What the readers of both formats share.

/// Throws InputError if the file cannot be read, or only points to the weights.
std::ifstream openWeights(const Path& file);
/// `fault` goes on from the file's name: "has tensors that overlap".
InputError damagedWeights(const Path& file, const std::string& fault);
InputError truncatedWeights(const Path& file, std::int64_t size, std::int64_t needed);

} // namespace headway
