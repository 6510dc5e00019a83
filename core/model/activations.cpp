#include "core/model/activations.h"

#include "core/base/memory.h"
#include "core/base/memory_limits.h"
#include "core/base/scratch_file.h"

#include <algorithm>
#include <numeric>
#include <optional>

namespace headway {

/// The file is a run of tiles [L·H, tileRows, d], with the rows in the order in which they came.
/// So rows are written, and heads read, in long runs.
struct Activations::Store {
    explicit Store(Shape whole)
        : shape(std::move(whole)), heads(shape.at(0)), width(shape.back()),
          rows(elementCount({shape.begin() + 1, shape.end() - 1})) {}

    /// In the file.
    std::int64_t startOf(std::int64_t head, std::int64_t place) const {
        return ((place / tileRows * heads + head) * tileRows + place % tileRows) * width;
    }

    Shape shape;
    std::int64_t heads;
    std::int64_t width;
    std::int64_t rows;

    Array owned;
    const Array* array = &owned;

    std::optional<ScratchFile> file;
    std::int64_t tileRows = 1;
    std::vector<std::int64_t> placeOfRow;
    std::vector<std::int64_t> rowAtPlace;
    std::int64_t rowsSet = 0;
    std::vector<float> tile;
};

Activations::Activations(const Array& array) : m_store(std::make_shared<Store>(array.shape)) {
    m_store->array = &array;
}

Activations::Activations(Array&& array) : m_store(std::make_shared<Store>(array.shape)) {
    m_store->owned = std::move(array);
}

Activations Activations::withShape(const Shape& shape) {
    // What passes and fits take for a while.
    constexpr std::int64_t workingBytes = 400'000'000;
    constexpr std::int64_t bufferBytes = 32'000'000;
    returnFreedMemory();
    const auto bytes = elementCount(shape) * static_cast<std::int64_t>(sizeof(float));
    return bytes <= (availableMemory() - workingBytes) / 2 ? Array::zeros(shape)
                                                           : onDisk(shape, bufferBytes);
}

Activations Activations::onDisk(const Shape& shape, std::int64_t bufferBytes) {
    auto store = std::make_shared<Store>(shape);
    const std::int64_t rowSize = store->heads * store->width;
    const std::int64_t fitting = bufferBytes / static_cast<std::int64_t>(sizeof(float)) / rowSize;
    store->tileRows = std::max<std::int64_t>(1, std::min(fitting, store->rows));
    const std::int64_t tiles = (store->rows + store->tileRows - 1) / store->tileRows;
    store->file.emplace(tiles * store->tileRows * rowSize, "The activations");
    store->placeOfRow.resize(store->rows);
    std::iota(store->placeOfRow.begin(), store->placeOfRow.end(), 0);
    store->rowAtPlace = store->placeOfRow;
    return Activations(std::move(store));
}

const Shape& Activations::shape() const {
    return m_store->shape;
}

bool Activations::spilled() const {
    return m_store->file.has_value();
}

void Activations::setRow(std::int64_t row, std::span<const float> values) {
    Store& store = *m_store;
    const auto spread = [&](std::vector<float>& target, std::int64_t place, std::int64_t places) {
        for (std::int64_t head = 0; head < store.heads; ++head) {
            std::copy_n(&values[head * store.width], store.width,
                        &target.at((head * places + place) * store.width));
        }
    };
    if (!store.file) {
        spread(store.owned.values, row, store.rows);
        return;
    }
    const std::int64_t place = store.rowsSet++;
    store.placeOfRow.at(row) = place;
    store.rowAtPlace.at(place) = row;
    store.tile.resize(store.heads * store.tileRows * store.width);
    spread(store.tile, place % store.tileRows, store.tileRows);
    if (store.rowsSet % store.tileRows == 0 || store.rowsSet == store.rows) {
        store.file->write(store.startOf(0, place - place % store.tileRows), store.tile);
    }
    if (store.rowsSet == store.rows) {
        store.tile = std::vector<float>();
    }
}

void Activations::setHeads(std::int64_t first, std::span<const float> values) {
    Store& store = *m_store;
    const std::int64_t headSize = store.rows * store.width;
    if (!store.file) {
        std::ranges::copy(values, store.owned.values.begin() + first * headSize);
        return;
    }
    for (std::int64_t i = 0; i * headSize < std::ssize(values); ++i) {
        for (std::int64_t place = 0; place < store.rows; place += store.tileRows) {
            const std::int64_t run = std::min(store.tileRows, store.rows - place) * store.width;
            store.file->write(store.startOf(first + i, place),
                              values.subspan(i * headSize + place * store.width, run));
        }
    }
}

Array Activations::heads(std::int64_t first, std::int64_t count) const {
    const Store& store = *m_store;
    Shape part = store.shape;
    part[0] = std::min(count, store.heads - first);
    if (!store.file) {
        const auto begin = store.array->values.begin() + first * store.rows * store.width;
        return {part, {begin, begin + elementCount(part)}};
    }
    Array result = Array::zeros(part);
    std::vector<float> run;
    for (std::int64_t i = 0; i < part[0]; ++i) {
        const std::span<float> head = result.row(i);
        for (std::int64_t place = 0; place < store.rows; place += store.tileRows) {
            run.resize(std::min(store.tileRows, store.rows - place) * store.width);
            store.file->read(store.startOf(first + i, place), run);
            for (std::int64_t j = 0; j * store.width < std::ssize(run); ++j) {
                std::copy_n(&run[j * store.width], store.width,
                            &head[store.rowAtPlace[place + j] * store.width]);
            }
        }
    }
    return result;
}

Array Activations::row(std::int64_t row) const {
    const Store& store = *m_store;
    Array result = Array::zeros({store.heads, store.width});
    for (std::int64_t head = 0; head < store.heads; ++head) {
        if (store.file) {
            store.file->read(store.startOf(head, store.placeOfRow.at(row)), result.row(head));
        } else {
            std::ranges::copy(store.array->row(head).subspan(row * store.width, store.width),
                              result.row(head).begin());
        }
    }
    return result;
}

Array Activations::whole() && {
    const bool alone = m_store.use_count() == 1 && !spilled() && m_store->array == &m_store->owned;
    return alone ? std::move(m_store->owned) : heads(0, m_store->heads);
}

} // namespace headway
