#include "core/model/tensors_torch.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/base/names.h"
#include "core/model/panel_product.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>

namespace headway {
namespace {

at::Device deviceNamed(const std::string& name) {
    try {
        return {name};
    } catch (const std::exception&) {
        throw InputError(
            concat("The device \"", name, "\" is not available: no device has that name."),
            "Use cpu, or cuda for an NVIDIA GPU. A second GPU is cuda:1.");
    }
}

} // namespace

int useThreads(int threads) {
    static const int automatic = at::get_num_threads();
    const int wanted = threads > 0 ? threads : automatic;
    if (wanted != at::get_num_threads()) {
        at::set_num_threads(wanted);
    }
    return wanted;
}

Placement Placement::forTraining() const {
    if (precision == Precision::Int8) {
        throw InputError("A model cannot be trained in the precision int8.",
                         "Train it in float32, bfloat16 or int16. It can then be run in int8.");
    }
    return {device, precision, true};
}

Placement placementFor(const Compute& compute) {
    const bool whole =
        compute.precision == Precision::Int16 || compute.precision == Precision::Int8;
    if (whole && (compute.device != "cpu" || !hasAvx2())) {
        throw InputError(concat("The precision ", nameOf(compute.precision),
                                " needs the device cpu, and a processor with AVX2."),
                         "Use float32 or bfloat16.");
    }
    const at::Device device = deviceNamed(compute.device);
    try {
        // Only a round trip proves that the device can hold and return numbers.
        at::empty({1}, at::device(device)).zero_().cpu();
        return {device, compute.precision};
    } catch (const std::exception&) {
        throw InputError(concat("The device \"", compute.device, "\" is not available."),
                         "Use cpu. For cuda, set HEADWAY_TORCH to a libtorch built with CUDA.");
    }
}

Precision fastestPrecision(const std::string& device) {
    if (device == "cpu" && hasAvx2()) {
        return hasBFloat16() ? Precision::BFloat16 : Precision::Int16;
    }
    return device.starts_with("cuda") ? Precision::BFloat16 : Precision::Float32;
}

bool useCpuFastPath(at::Device device) {
    return device.is_cpu() && !environment("HEADWAY_PLAIN_LIBTORCH");
}

at::Tensor viewOf(const Array& array) {
    return at::from_blob(const_cast<float*>(array.values.data()), array.shape, at::kFloat);
}

at::Tensor indexTensor(std::span<const std::int64_t> indices, at::Device device) {
    const at::Tensor tensor = at::empty({std::ssize(indices)}, at::kLong);
    std::copy(indices.begin(), indices.end(), tensor.data_ptr<std::int64_t>());
    return tensor.to(device);
}

Array toArray(const at::Tensor& tensor) {
    const at::Tensor plain = tensor.to(at::kCPU, at::kFloat).contiguous();
    const float* begin = plain.const_data_ptr<float>();
    return {plain.sizes().vec(), {begin, begin + plain.numel()}};
}

} // namespace headway
