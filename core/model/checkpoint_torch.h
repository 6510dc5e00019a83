#pragma once

#include "core/model/safetensors.h"

#include <ATen/core/Tensor.h>

#include <map>
#include <string>
#include <vector>

namespace headway {

/// A model's weights files. Tensors are read one at a time, so the model is never in memory twice.
class Checkpoint {
public:
    /// `prefix` is dropped from the names that have it.
    Checkpoint(const std::vector<Path>& files, const std::string& prefix);

    bool has(const std::string& name) const { return m_tensors.contains(name); }
    /// In its stored type. An extent of -1 in `shape` matches any. Throws InputError if the tensor
    /// is missing or has another shape.
    at::Tensor read(const std::string& name, const Shape& shape);
    /// Of the tensors read so far, whatever their order or their division into shards.
    std::string fingerprint() const;

private:
    Path m_folder;
    std::map<std::string, StoredTensor> m_tensors;
    std::map<std::string, std::string> m_digests;
};

} // namespace headway
