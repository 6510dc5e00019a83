#pragma once

#include "core/base/array.h"

#include <memory>
#include <span>

namespace headway {

/// Something that every head gives for every row of a data set: [L·H, N, d], or any shape that
/// starts with the heads. It is in memory while that is plentiful, and else in a temporary file, so
/// it is read a few heads at a time. Copies share their values.
class Activations {
public:
    /// In memory. This one borrows the array, which must outlive it.
    Activations(const Array& array);
    Activations(Array&& array);
    /// To be filled, either row by row or head by head, wherever availableMemory() allows.
    static Activations withShape(const Shape& shape);
    /// The same, in a file. At most `bufferBytes`, or one row, is in memory.
    static Activations onDisk(const Shape& shape, std::int64_t bufferBytes);

    const Shape& shape() const;
    bool spilled() const;

    /// `values` is [L·H, d]. Each row is set once, in any order, before anything is read.
    void setRow(std::int64_t row, std::span<const float> values);
    /// `values` is [n, N, d].
    void setHeads(std::int64_t first, std::span<const float> values);

    /// [count, N, d], or as many as there are from `first` on.
    Array heads(std::int64_t first, std::int64_t count) const;
    /// [L·H, d]
    Array row(std::int64_t row) const;
    /// All of it in memory, whatever the budget.
    Array whole() &&;

private:
    struct Store;
    explicit Activations(std::shared_ptr<Store> store) : m_store(std::move(store)) {}

    std::shared_ptr<Store> m_store;
};

} // namespace headway
