#include "core/model/tensors_torch.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/format.h"
#include "core/model/panel_product.h"

#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/from_blob.h>

#include <algorithm>

namespace headway {

int useThreads(int threads) {
    static const int automatic = at::get_num_threads();
    const int wanted = threads > 0 ? threads : automatic;
    if (wanted != at::get_num_threads()) {
        at::set_num_threads(wanted);
    }
    return wanted;
}

Placement placementFor(const Compute& compute) {
    const auto type = compute.precision == Precision::BFloat16 ? at::kBFloat16 : at::kFloat;
    const bool int16 = compute.precision == Precision::Int16;
    if (int16 && (compute.device != "cpu" || !hasAvx2())) {
        throw InputError("The precision int16 needs the device cpu, and a processor with AVX2.",
                         "Use float32 or bfloat16.");
    }
    try {
        const at::Device device(compute.device);
        // Only a round trip proves that the device can hold and return numbers.
        at::empty({1}, at::device(device)).zero_().cpu();
        return {device, type, false, int16};
    } catch (const std::exception&) {
        throw InputError(concat("The device \"", compute.device, "\" is not available."),
                         "Use cpu. For cuda, set HEADWAY_TORCH to a libtorch built with CUDA.");
    }
}

Precision fastestPrecision(const std::string& device) {
#if defined(__x86_64__)
    if (device == "cpu" && __builtin_cpu_supports("avx512bf16")) {
        return Precision::BFloat16;
    }
    // With AVX-512, float32 is as wide as int16 is in AVX2.
    if (device == "cpu" && hasAvx2() && !__builtin_cpu_supports("avx512f")) {
        return Precision::Int16;
    }
#endif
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
