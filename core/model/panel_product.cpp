#include "core/model/panel_product.h"

#include "core/base/files.h"

#include <algorithm>
#include <array>
#include <cstring>

#if defined(__x86_64__)
#define HEADWAY_AVX2 __attribute__((target("avx2,fma")))
#else
#define HEADWAY_AVX2
#endif

namespace headway {
namespace {

constexpr int lanes = 8;
using Lanes = float __attribute__((vector_size(lanes * sizeof(float))));
using TileRow = std::array<float, panelWidth>;

/// A strip times a panel, plus `start` in each row. The 2·Rows sums stay in registers.
template <int Rows>
HEADWAY_AVX2 void multiplyTile(const float* strip, const float* panel, std::int64_t depth,
                               const TileRow& start, float* out, std::int64_t stride) {
    Lanes left[Rows]{};
    Lanes right[Rows]{};
#pragma GCC unroll 4
    for (std::int64_t k = 0; k < depth; ++k) {
        Lanes first;
        Lanes second;
        std::memcpy(&first, panel + k * panelWidth, sizeof(first));
        std::memcpy(&second, panel + k * panelWidth + lanes, sizeof(second));
#pragma GCC unroll 6
        for (int row = 0; row < Rows; ++row) {
            left[row] += strip[k * stripHeight + row] * first;
            right[row] += strip[k * stripHeight + row] * second;
        }
    }
    Lanes leftStart;
    Lanes rightStart;
    std::memcpy(&leftStart, start.data(), sizeof(leftStart));
    std::memcpy(&rightStart, start.data() + lanes, sizeof(rightStart));
#pragma GCC unroll 6
    for (int row = 0; row < Rows; ++row) {
        const Lanes first = left[row] + leftStart;
        const Lanes second = right[row] + rightStart;
        std::memcpy(out + row * stride, &first, sizeof(first));
        std::memcpy(out + row * stride + lanes, &second, sizeof(second));
    }
}

constexpr std::array tileOfHeight{multiplyTile<1>, multiplyTile<2>, multiplyTile<3>,
                                  multiplyTile<4>, multiplyTile<5>, multiplyTile<6>};

} // namespace

bool panelProductServes() {
#if defined(__x86_64__)
    return __builtin_cpu_is("amd") && __builtin_cpu_supports("avx2") &&
           __builtin_cpu_supports("fma") && !__builtin_cpu_supports("avx512f") &&
           !environment("HEADWAY_ONEDNN");
#else
    return false;
#endif
}

void packStrip(const float* x, std::int64_t rows, std::int64_t depth, float* strip) {
    for (std::int64_t row = 0; row < rows; ++row) {
#pragma GCC unroll 8
        for (std::int64_t k = 0; k < depth; ++k) {
            strip[k * stripHeight + row] = x[row * depth + k];
        }
    }
}

void PanelProduct::run(std::int64_t begin, std::int64_t end) const {
    for (std::int64_t column = begin * panelWidth; column < end * panelWidth;
         column += panelWidth) {
        const std::int64_t width = std::min(panelWidth, columns - column);
        TileRow start{};
        if (bias != nullptr) {
            std::copy_n(bias + column, width, start.begin());
        }
        for (std::int64_t row = 0; row < rows; row += stripHeight) {
            const std::int64_t height = std::min(stripHeight, rows - row);
            const auto multiply = [&](float* target, std::int64_t stride) {
                tileOfHeight.at(height - 1)(strips + row * depth, panels + column * depth, depth,
                                            start, target, stride);
            };
            float* corner = out + row * columns + column;
            if (width == panelWidth) {
                multiply(corner, columns);
                continue;
            }
            std::array<float, stripHeight * panelWidth> whole{};
            multiply(whole.data(), panelWidth);
            for (std::int64_t i = 0; i < height; ++i) {
                std::copy_n(&whole.at(i * panelWidth), width, corner + i * columns);
            }
        }
    }
}

} // namespace headway
