#pragma once

#include "core/base/array.h"
#include "core/model/compute.h"

#include <ATen/core/Tensor.h>

#include <span>

namespace headway {

/// Where a model's matrices live.
struct Placement {
    at::Device device;
    Precision precision;
    /// Whether they stay plain tensors, which autograd can follow.
    bool trainable = false;

    /// Throws InputError for a precision that cannot be trained.
    Placement forTraining() const;
    /// The gradient of a softmax over the vocabulary is mostly numbers that int16 would round to 0.
    Placement forOutputHead() const {
        return {device, precision == Precision::Int16 ? Precision::Float32 : precision, trainable};
    }
};

/// Throws InputError if the device is unknown or absent.
Placement placementFor(const Compute& compute);

/// Whether packed weights and the loops of kernels.h serve this device. HEADWAY_PLAIN_LIBTORCH
/// turns them off, so that a CPU runs the code that a GPU does.
bool useCpuFastPath(at::Device device);

/// Shares the array's memory, so it must not outlive the array, or be written to if that is const.
at::Tensor viewOf(const Array& array);
at::Tensor indexTensor(std::span<const std::int64_t> indices, at::Device device = at::kCPU);
Array toArray(const at::Tensor& tensor);

} // namespace headway
