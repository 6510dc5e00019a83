#pragma once

#include <array>
#include <string>

namespace headway {

/// The type of the matrices. Everything between their products is float32. The whole types are for
/// processors alone, and Int8 cannot be trained: docs/models.md describes them.
enum class Precision { Float32, BFloat16, Int16, Int8 };
constexpr auto enumNames(Precision /*tag*/) {
    return std::array{"float32", "bfloat16", "int16", "int8"};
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

/// The precision in which this device runs and trains fastest, which the window starts on. It is
/// never Int8.
Precision fastestPrecision(const std::string& device);

} // namespace headway
