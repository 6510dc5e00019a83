#pragma once

#include <cstdint>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

namespace headway {

using Shape = std::vector<std::int64_t>;

inline std::int64_t elementCount(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), std::int64_t{1}, std::multiplies<>());
}

/// Row-major floats: the form in which tensors leave the code that includes libtorch.
struct Array {
    Shape shape;
    std::vector<float> values;

    static Array zeros(const Shape& shape) {
        return {shape, std::vector<float>(static_cast<std::size_t>(elementCount(shape)))};
    }

    /// Everything at `index` of the first axis.
    std::span<float> row(std::int64_t index) {
        return std::span(values).subspan(index * rowSize(), rowSize());
    }
    std::span<const float> row(std::int64_t index) const {
        return std::span(values).subspan(index * rowSize(), rowSize());
    }
    std::int64_t rowSize() const { return std::ssize(values) / shape.front(); }

    bool operator==(const Array&) const = default;
};

} // namespace headway
