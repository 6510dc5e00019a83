#pragma once

#include <array>
#include <string>

namespace headway {

/// The type of the matrices and their products. Everything between the products is float32.
/// Int16 is for processors with AVX2 and no bfloat16: see packed_product.h.
enum class Precision { Float32, BFloat16, Int16 };
constexpr auto enumNames(Precision /*tag*/) {
    return std::array{"float32", "bfloat16", "int16"};
}

/// Where and how a model runs.
struct Compute {
    Precision precision = Precision::Float32;
    std::string device = "cpu";
    int threads = 0; ///< 0 leaves the choice to libtorch.

    bool operator==(const Compute&) const = default;
};

/// Sets the thread count for work started from the calling thread, and returns the count in force.
int useThreads(int threads);

/// The precision in which this device trains fastest.
Precision fastestPrecision(const std::string& device);

} // namespace headway
