#include "core/model/panel_product.h"

#include "core/base/files.h"
#include "core/model/lanes.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace headway {
namespace {

using TileRow = std::array<float, panelWidth>;

/// A strip times a panel, plus `start` in each row.
struct Tile {
    const float* strip;
    const float* panel;
    std::int64_t depth;
    const float* start;
    const float* rowUnits;
    const float* columnUnits;
    float* out;
    std::int64_t stride;
};

/// sum += x ⊙ the word, which is one float.
HEADWAY_AVX2 inline void multiplyAdd(Lanes& left, Lanes& right, const float* word,
                                     const Lanes& first, const Lanes& second) {
    left += *word * first;
    right += *word * second;
}

/// The same for words of two int16, whose two products are summed.
HEADWAY_AVX2 inline void multiplyAdd([[maybe_unused]] WholeLanes& left,
                                     [[maybe_unused]] WholeLanes& right,
                                     [[maybe_unused]] const float* word,
                                     [[maybe_unused]] const WholeLanes& first,
                                     [[maybe_unused]] const WholeLanes& second) {
#if defined(__x86_64__)
    // In assembly, since the compiler reorders the intrinsics until the sums no longer fit the
    // registers.
    WholeLanes pair;
    WholeLanes product;
    asm("vpbroadcastd %[word], %[pair]\n\t"
        "vpmaddwd %[first], %[pair], %[product]\n\t"
        "vpmaddwd %[second], %[pair], %[pair]\n\t"
        "vpaddd %[product], %[left], %[left]\n\t"
        "vpaddd %[pair], %[right], %[right]"
        : [left] "+x"(left), [right] "+x"(right), [pair] "=&x"(pair), [product] "=&x"(product)
        : [word] "m"(*word), [first] "x"(first), [second] "x"(second));
#endif
}

template <typename Sums>
HEADWAY_AVX2 inline void storeSums(const Tile& tile, int row, int lane, const Sums& sums) {
    Lanes result;
    std::memcpy(&result, tile.start + lane, sizeof(result));
    if constexpr (std::is_same_v<Sums, Lanes>) {
        result += sums;
    } else {
        Lanes units;
        std::memcpy(&units, tile.columnUnits + lane, sizeof(units));
        result += __builtin_convertvector(sums, Lanes) * tile.rowUnits[row] * units;
    }
    std::memcpy(tile.out + row * tile.stride + lane, &result, sizeof(result));
}

/// The 2·Rows sums stay in registers.
template <typename Sums, int Rows>
HEADWAY_AVX2 void multiplyTile(const Tile& tile) {
    Sums left[Rows]{};
    Sums right[Rows]{};
    const float* strip = tile.strip;
    const float* panel = tile.panel;
#pragma GCC unroll 4
    for (std::int64_t k = 0; k < tile.depth; ++k) {
        Sums first;
        Sums second;
        std::memcpy(&first, panel + k * panelWidth, sizeof(first));
        std::memcpy(&second, panel + k * panelWidth + lanes, sizeof(second));
#pragma GCC unroll 6
        for (int row = 0; row < Rows; ++row) {
            multiplyAdd(left[row], right[row], strip + k * stripHeight + row, first, second);
        }
    }
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
        storeSums(tile, row, 0, left[row]);
        storeSums(tile, row, lanes, right[row]);
    }
}

template <typename Sums>
constexpr std::array tileOfHeight{multiplyTile<Sums, 1>, multiplyTile<Sums, 2>,
                                  multiplyTile<Sums, 3>, multiplyTile<Sums, 4>,
                                  multiplyTile<Sums, 5>, multiplyTile<Sums, 6>};

} // namespace

bool hasAvx2() {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
#else
    return false;
#endif
}

bool panelProductServes() {
#if defined(__x86_64__)
    return __builtin_cpu_is("amd") && hasAvx2() && !__builtin_cpu_supports("avx512f") &&
           !environment("HEADWAY_ONEDNN");
#else
    return false;
#endif
}

void PanelProduct::fillTile(std::int64_t row, std::int64_t column) const {
    const std::int64_t height = std::min(stripHeight, rows - row);
    const std::int64_t width = std::min(panelWidth, columns - column);
    const bool whole = rowUnits != nullptr;
    const auto multiply = (whole ? tileOfHeight<WholeLanes> : tileOfHeight<Lanes>).at(height - 1);
    static constexpr TileRow zeros{};
    float* corner = out + row * columns + column;
    Tile tile{.strip = strips + row * depth,
              .panel = panels + column * depth,
              .depth = depth,
              .start = bias != nullptr ? bias + column : zeros.data(),
              .rowUnits = whole ? rowUnits + row : nullptr,
              .columnUnits = whole ? columnUnits + column : nullptr,
              .out = corner,
              .stride = columns};
    if (width == panelWidth) {
        multiply(tile);
        return;
    }
    TileRow start{};
    std::copy_n(tile.start, width, start.begin());
    std::array<float, stripHeight * panelWidth> padded{};
    tile.start = start.data();
    tile.out = padded.data();
    tile.stride = panelWidth;
    multiply(tile);
    for (std::int64_t i = 0; i < height; ++i) {
        std::copy_n(&padded.at(i * panelWidth), width, corner + i * columns);
    }
}

void PanelProduct::run(std::int64_t begin, std::int64_t end) const {
    // A block of strips stays in the second-level cache while the panels pass by.
    constexpr std::int64_t cachedWords = 48 * 1024;
    const std::int64_t block =
        stripHeight * std::max<std::int64_t>(8, cachedWords / (stripHeight * depth + 1));
    for (std::int64_t top = 0; top < rows; top += block) {
        for (std::int64_t panel = begin; panel < end; ++panel) {
            for (std::int64_t row = top; row < std::min(top + block, rows); row += stripHeight) {
                fillTile(row, panel * panelWidth);
            }
        }
    }
}

} // namespace headway
