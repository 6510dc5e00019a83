#include "core/model/packed_product.h"

#include "core/model/lanes.h"
#include "core/model/panel_product.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <vector>

namespace headway {
namespace {

constexpr std::int64_t chunkLines = Packing::chunkLines;
using ChunkRow = std::array<float, chunkLines>;

/// One below the largest int16, so that no rounding of the length can overflow a lone value.
constexpr float packedLength = 32766;

/// Sets `unit`, and returns the factor that gives a line its packed length. A line that is not
/// finite gets a unit that is not, so that the fault reaches the product.
float scaleFor(float sumOfSquares, float& unit) {
    const float length = std::sqrt(sumOfSquares);
    unit = length / packedLength;
    return length > 0 ? packedLength / length : 0;
}

using Bits = std::uint32_t __attribute__((vector_size(sizeof(Lanes))));

/// To the nearest int16 of `scale` times each value, in the low half of its lane.
struct ToInt16 {
    const float* scales;
    bool oneScale;

    HEADWAY_AVX2 Bits operator()(const Lanes& values, std::int64_t first) const {
        Lanes scale = Lanes{} + *scales;
        if (!oneScale) {
            std::memcpy(&scale, scales + first, sizeof(scale));
        }
        return reinterpret_cast<Bits>(values * scale + rounder) & 0xffffU;
    }
};

/// To the nearest bfloat16, ties to even. A NaN is cut instead, which no carry can turn into zero.
struct ToBFloat16 {
    HEADWAY_AVX2 Bits operator()(const Lanes& values, std::int64_t /*first*/) const {
        const auto bits = reinterpret_cast<Bits>(values);
        const Bits nearest = bits + 0x7fffU + ((bits >> 16U) & 1U);
        return ((bits & 0x7fffffffU) > 0x7f800000U ? bits | 0x400000U : nearest) >> 16U;
    }
};

/// Eight words from the eight pairs of values from `first` on.
template <typename Rounding>
HEADWAY_AVX2 inline void roundPairs(const float* low, const float* high, std::int64_t first,
                                    const Rounding& round, float* words) {
    Lanes lows;
    Lanes highs;
    std::memcpy(&lows, low + first, sizeof(lows));
    std::memcpy(&highs, high + first, sizeof(highs));
    const Bits both = round(lows, first) | (round(highs, first) << 16U);
    std::memcpy(words + first, &both, sizeof(both));
}

template <typename Rounding>
HEADWAY_AVX2 void roundLine(const float* line, std::int64_t depth, Rounding round, float* words) {
    const std::int64_t half = (depth + 1) / 2;
    std::int64_t k = 0;
    for (; half + k + lanes <= depth; k += lanes) {
        roundPairs(line, line + half, k, round, words);
    }
    if (k < half) {
        std::array<float, lanes> low{};
        std::array<float, lanes> high{};
        std::copy(line + k, line + half, low.begin());
        std::copy(line + half + k, line + depth, high.begin());
        std::array<float, lanes> last{};
        roundPairs(low.data(), high.data(), 0, round, last.data());
        std::memcpy(words + k, last.data(), (half - k) * sizeof(float));
    }
}

HEADWAY_AVX2 void packLine(const Packing& packing, std::int64_t index, float* words) {
    const std::int64_t depth = packing.depth;
    const float* line = packing.values + index * depth;
    if (packing.bfloat16) {
        roundLine(line, depth, ToBFloat16(), words);
        return;
    }
    float squares = 0;
#pragma omp simd reduction(+ : squares) simdlen(32)
    for (std::int64_t k = 0; k < depth; ++k) {
        squares += line[k] * line[k];
    }
    const float scale = scaleFor(squares, packing.units[index]);
    roundLine(line, depth, ToInt16{&scale, true}, words);
}

/// [count, depth] to [depth, Group]. Words are copied, never computed with.
template <std::int64_t Group>
void interleave(const float* lines, std::int64_t count, std::int64_t depth, float* out) {
    if (count < Group) {
        std::fill_n(out, depth * Group, 0.0F);
    }
    // A few words at a time, so that what is written stays in the first-level cache.
    constexpr std::int64_t span = 128;
    for (std::int64_t start = 0; start < depth; start += span) {
        const std::int64_t end = std::min(start + span, depth);
        for (std::int64_t line = 0; line < count; ++line) {
#pragma GCC unroll 8
            for (std::int64_t k = start; k < end; ++k) {
                std::memcpy(out + k * Group + line, lines + line * depth + k, sizeof(float));
            }
        }
    }
}

template <std::int64_t Group>
void packAlong(const Packing& packing, std::int64_t begin, std::int64_t end) {
    const std::int64_t count = packing.wordCount();
    std::vector<float> rounded(packing.inPairs() ? Group * count : 0);
    for (std::int64_t first = begin; first < end; first += Group) {
        const std::int64_t height = std::min(Group, end - first);
        const float* source = packing.values + first * packing.depth;
        if (packing.units != nullptr) {
            std::fill_n(packing.units + first, Group, 0.0F);
        }
        if (packing.inPairs()) {
            for (std::int64_t line = 0; line < height; ++line) {
                packLine(packing, first + line, &rounded[line * count]);
            }
            source = rounded.data();
        }
        interleave<Group>(source, height, count, packing.words + first * count);
    }
}

/// The values at one depth of a chunk's lines, in a transposed matrix; zeros past its edges.
class ChunkReader {
public:
    ChunkReader(const Packing& packing, std::int64_t begin, std::int64_t end)
        : m_packing(packing), m_begin(begin), m_width(end - begin) {}

    const float* at(std::int64_t k) {
        constexpr std::int64_t ahead = 6;
        constexpr std::int64_t cacheLine = 16;
        if (k >= m_packing.depth) {
            m_padded.fill(0);
            return m_padded.data();
        }
        const float* row = m_packing.values + k * m_packing.lines + m_begin;
        for (std::int64_t i = 0; i < m_width && k + ahead < m_packing.depth; i += cacheLine) {
            __builtin_prefetch(row + ahead * m_packing.lines + i);
        }
        if (m_width == chunkLines) {
            return row;
        }
        std::copy_n(row, m_width, m_padded.begin());
        return m_padded.data();
    }

private:
    const Packing& m_packing;
    std::int64_t m_begin;
    std::int64_t m_width;
    ChunkRow m_padded{};
};

HEADWAY_AVX2 ChunkRow scalesAcross(const Packing& packing, ChunkReader& reader, std::int64_t begin,
                                   std::int64_t paddedWidth) {
    ChunkRow squares{};
    for (std::int64_t k = 0; k < packing.depth; ++k) {
        const float* row = reader.at(k);
#pragma omp simd
        for (std::int64_t i = 0; i < chunkLines; ++i) {
            squares[i] += row[i] * row[i];
        }
    }
    ChunkRow scales{};
    for (std::int64_t i = 0; i < paddedWidth; ++i) {
        scales[i] = scaleFor(squares[i], packing.units[begin + i]);
    }
    return scales;
}

template <std::int64_t Group>
HEADWAY_AVX2 void packAcross(const Packing& packing, std::int64_t begin, std::int64_t end) {
    const std::int64_t count = packing.wordCount();
    const std::int64_t paddedWidth = (end - begin + Group - 1) / Group * Group;
    ChunkReader low(packing, begin, end);
    ChunkReader high(packing, begin, end);
    const bool whole = packing.units != nullptr;
    const ChunkRow scales = whole ? scalesAcross(packing, low, begin, paddedWidth) : ChunkRow{};
    // Several depths at a time, so that each group is written in runs of whole cache lines.
    constexpr std::int64_t span = 16;
    std::array<ChunkRow, span> rows{};
    for (std::int64_t start = 0; start < count; start += span) {
        const std::int64_t height = std::min(span, count - start);
        for (std::int64_t k = 0; k < height; ++k) {
            const float* first = low.at(start + k);
            if (!packing.inPairs()) {
                std::memcpy(rows[k].data(), first, sizeof(ChunkRow));
                continue;
            }
            const float* second = high.at(start + k + count);
            for (std::int64_t i = 0; i < chunkLines; i += lanes) {
                if (whole) {
                    roundPairs(first, second, i, ToInt16{scales.data(), false}, rows[k].data());
                } else {
                    roundPairs(first, second, i, ToBFloat16(), rows[k].data());
                }
            }
        }
        for (std::int64_t line = 0; line < paddedWidth; line += Group) {
            float* out = packing.words + (begin + line) * count + start * Group;
            for (std::int64_t k = 0; k < height; ++k) {
                std::memcpy(out + k * Group, &rows[k][line], Group * sizeof(float));
            }
        }
    }
}

} // namespace

void packStrip(const float* x, std::int64_t rows, std::int64_t depth, float* strip) {
    interleave<stripHeight>(x, rows, depth, strip);
}

void Packing::run(std::int64_t chunk) const {
    const std::int64_t begin = chunk * chunkLines;
    const std::int64_t end = std::min(begin + chunkLines, lines);
    if (group == 1) {
        for (std::int64_t line = begin; line < end; ++line) {
            packLine(*this, line, words + line * wordCount());
        }
        return;
    }
    const bool strips = group == stripHeight;
    const auto across = strips ? packAcross<stripHeight> : packAcross<panelWidth>;
    const auto along = strips ? packAlong<stripHeight> : packAlong<panelWidth>;
    (transposed ? across : along)(*this, begin, end);
}

} // namespace headway
