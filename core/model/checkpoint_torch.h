#pragma once

#include "core/model/safetensors.h"

#include <ATen/core/Tensor.h>

#include <functional>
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
    /// A tensor that it has, in whatever shape.
    at::Tensor read(const std::string& name) { return read(name, m_tensors.at(name).shape); }
    /// The names of the floating-point tensors, each with what a copy of the files should call it.
    const std::map<std::string, std::string>& namesToWrite() const { return m_namesToWrite; }
    /// Has `read` give what `adjustment` makes of each stored tensor, to read a model that is in no
    /// file: a blend, or one in training.
    using Adjustment = std::function<at::Tensor(const std::string& name, const at::Tensor& stored)>;
    void adjust(Adjustment adjustment) { m_adjustment = std::move(adjustment); }
    /// Of the tensors read so far, whatever their order or their division into shards.
    std::string fingerprint() const;

private:
    Path m_folder;
    std::map<std::string, StoredTensor> m_tensors;
    std::map<std::string, std::string> m_digests;
    std::map<std::string, std::string> m_namesToWrite;
    Adjustment m_adjustment;
};

} // namespace headway
