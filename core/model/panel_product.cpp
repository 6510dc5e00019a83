#include "core/model/panel_product.h"

#include "core/model/blocks.h"
#include "core/model/simd_targets.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <new>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/model/panel_product.cpp"
#include <hwy/aligned_allocator.h>
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace headway::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
constexpr hn::CappedTag<float, panelWidth> floats;
constexpr hn::RebindToSigned<decltype(floats)> wholes;
using Floats = hn::Vec<decltype(floats)>;
using Wholes = hn::Vec<decltype(wholes)>;

constexpr std::int64_t width = hn::MaxLanes(floats);
/// A tile is two vectors wide, and as high as leaves its sums in registers.
constexpr std::int64_t tileWidth = 2 * width;
constexpr std::int64_t tileHeight = HWY_TARGET == HWY_AVX3 ? 2 * stripHeight : stripHeight;
constexpr std::int64_t tileSize = tileHeight * tileWidth;

/// Many rows are multiplied in slices of at most this many words, which are copied first. The
/// copies lie an odd number of cache lines apart, so that they do not evict each other.
constexpr std::int64_t sliceWords = 768;
constexpr std::int64_t sliceStride = sliceWords + 16;

HWY_INLINE Wholes wordsAt(const char* panel) {
    return hn::BitCast(wholes, hn::LoadU(floats, reinterpret_cast<const float*>(panel)));
}

HWY_INLINE Wholes halfWordsAt(const char* panel) {
    const hn::Rebind<std::uint16_t, decltype(floats)> halves;
    return hn::PromoteTo(wholes, hn::LoadU(halves, reinterpret_cast<const std::uint16_t*>(panel)));
}

HWY_INLINE Wholes everywhere(const float* word) {
    std::int32_t bits = 0;
    std::memcpy(&bits, word, sizeof(bits));
    return hn::Set(wholes, bits);
}

HWY_INLINE Floats lowBFloat16(Wholes pairs) {
    return hn::BitCast(floats, hn::ShiftLeft<16>(pairs));
}

HWY_INLINE Floats highBFloat16(Wholes pairs) {
    return hn::BitCast(floats, hn::And(pairs, hn::Set(wholes, -65536)));
}

// One step of each PanelType: the bytes of a column, how they are loaded, and how their product
// with a row's word at `x` is added. Where Native, that is one instruction that Highway 1.0 lacks.

struct Float32Step {
    using Sums = Floats;
    static constexpr std::int64_t bytes = 4;
    static HWY_INLINE Floats load(const char* panel) { return hn::BitCast(floats, wordsAt(panel)); }
    static HWY_INLINE Sums add(Sums sums, const float* x, std::int64_t /*half*/, Floats weights) {
        return hn::MulAdd(hn::Set(floats, *x), weights, sums);
    }
};

struct StoredFloat16Step : Float32Step {
    static constexpr std::int64_t bytes = 2;
    static HWY_INLINE Floats load(const char* panel) {
        const hn::Rebind<hwy::float16_t, decltype(floats)> halves;
        return hn::PromoteTo(floats,
                             hn::LoadU(halves, reinterpret_cast<const hwy::float16_t*>(panel)));
    }
};

struct StoredBFloat16Step {
    using Sums = Floats;
    static constexpr std::int64_t bytes = 4;
    static HWY_INLINE Wholes load(const char* panel) { return wordsAt(panel); }
    static HWY_INLINE Sums add(Sums sums, const float* x, std::int64_t half, Wholes weights) {
        return hn::MulAdd(hn::Set(floats, x[half]), highBFloat16(weights),
                          hn::MulAdd(hn::Set(floats, *x), lowBFloat16(weights), sums));
    }
};

template <bool Native>
struct BFloat16Step : StoredBFloat16Step {
    static HWY_INLINE Sums add(Sums sums, const float* x, std::int64_t /*half*/, Wholes weights) {
        const Wholes pair = everywhere(x);
#if HWY_TARGET == HWY_AVX3
        if constexpr (Native) {
            asm("vdpbf16ps %2, %1, %0" : "+v"(sums.raw) : "v"(pair.raw), "v"(weights.raw));
            return sums;
        }
#endif
        return hn::MulAdd(highBFloat16(pair), highBFloat16(weights),
                          hn::MulAdd(lowBFloat16(pair), lowBFloat16(weights), sums));
    }
};

template <bool Native>
struct Int16Step {
    using Sums = Wholes;
    static constexpr std::int64_t bytes = 4;
    static HWY_INLINE Wholes load(const char* panel) { return wordsAt(panel); }
    static HWY_INLINE Sums add(Sums sums, const float* x, std::int64_t /*half*/, Wholes weights) {
        const Wholes pair = everywhere(x);
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
        // In assembly, or the compiler reorders the sums until they no longer fit the registers.
        if constexpr (Native) {
            asm("vpdpwssd %2, %1, %0" : "+v"(sums.raw) : "v"(pair.raw), "v"(weights.raw));
        } else {
            Wholes products;
            asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0"
                : "+v"(sums.raw), "=&v"(products.raw)
                : "v"(pair.raw), "v"(weights.raw));
        }
        return sums;
#else
        const Wholes lows = hn::Mul(hn::ShiftRight<16>(hn::ShiftLeft<16>(pair)),
                                    hn::ShiftRight<16>(hn::ShiftLeft<16>(weights)));
        const Wholes highs = hn::Mul(hn::ShiftRight<16>(pair), hn::ShiftRight<16>(weights));
        return hn::Add(sums, hn::Add(lows, highs));
#endif
    }
};

template <bool Native>
struct Int8Step : Int16Step<Native> {
    static constexpr std::int64_t bytes = 2;
    static constexpr bool hasUnits = true;
    static HWY_INLINE Wholes load(const char* panel) {
#if HWY_TARGET == HWY_SCALAR
        const auto* pair = reinterpret_cast<const std::int8_t*>(panel);
        return hn::Set(wholes, pair[1] * 65536 | (pair[0] & 0xffff));
#else
        const hn::Repartition<std::int16_t, decltype(floats)> shorts;
        const hn::Rebind<std::int8_t, decltype(shorts)> narrow;
        const auto pairs = hn::LoadU(narrow, reinterpret_cast<const std::int8_t*>(panel));
        return hn::BitCast(wholes, hn::PromoteTo(shorts, pairs));
#endif
    }
};

template <typename Step>
concept WithUnits = Step::hasUnits;

/// Some rows times two vectors of columns.
struct Tile {
    /// The first word of its first row, and of the row stripHeight below.
    const float* upper;
    const float* lower;
    /// In words: to the next row, and to a row's next word.
    std::int64_t down;
    std::int64_t along;
    /// To the word that meets the high half of a pair of stored weights.
    std::int64_t half;
    const char* left;
    const char* right;
    std::int64_t depth;
    /// The weights that come next are fetched meanwhile, `fetchStep` bytes in each step.
    const char* fetch;
    std::int64_t fetchStep;
    /// [tileHeight, tileWidth]: the sums so far, in the step's type unless it has units.
    float* totals;
    bool first;
    bool last; ///< Then the totals are left as float32.
};

/// Into the second-level cache.
HWY_INLINE void fetchSoon(const char* address) {
    __builtin_prefetch(address, 0, 2);
}

HWY_INLINE Floats asFloats(Floats sums) {
    return sums;
}

HWY_INLINE Floats asFloats(Wholes sums) {
    return hn::ConvertTo(floats, sums);
}

template <typename Step>
HWY_INLINE auto startFrom(const float* total, bool first) {
    const hn::DFromV<typename Step::Sums> tag;
    return first || WithUnits<Step> ? hn::Zero(tag) : hn::BitCast(tag, hn::Load(floats, total));
}

template <typename Step, typename Sums>
HWY_INLINE void addTotal(Sums sums, const char* units, bool last, float* total) {
    Floats value = last || WithUnits<Step> ? asFloats(sums) : hn::BitCast(floats, sums);
    if constexpr (WithUnits<Step>) {
        value = hn::MulAdd(value, lowBFloat16(halfWordsAt(units)), hn::Load(floats, total));
    }
    hn::Store(value, floats, total);
}

/// A `Down` and an `Along` other than 0 stand for the tile's, and spare registers.
template <typename Step, std::int64_t Down, std::int64_t Along, int... Row>
HWY_NOINLINE void multiplyTile(const Tile& tile) {
    using Sums = typename Step::Sums;
    constexpr std::int64_t stepBytes = panelWidth * Step::bytes;
    auto [upper, lower, down, along, half, left, right, depth, fetch, fetchStep, totals, first,
          last] = tile;
    if constexpr (Down != 0) {
        down = Down;
        along = Along;
    }
    if constexpr (Along == 1) {
        lower = upper + stripHeight * Down;
    }
    if (WithUnits<Step> && first) {
        std::fill_n(totals, sizeof...(Row) * tileWidth, 0.0F);
    }
    for (std::int64_t remaining = depth; remaining > 0;) {
        const std::int64_t steps = WithUnits<Step> ? std::min(pairsPerUnit, remaining) : remaining;
        remaining -= steps;
        const char* leftUnits = left;
        const char* rightUnits = right;
        if constexpr (WithUnits<Step>) {
            left += stepBytes;
            right += stepBytes;
            fetchSoon(fetch);
            fetch += fetchStep;
        }
        Sums leftSums[]{startFrom<Step>(totals + Row * tileWidth, first)...};
        Sums rightSums[]{startFrom<Step>(totals + Row * tileWidth + width, first)...};
        for (const char* end = left + steps * stepBytes; left != end;) {
            fetchSoon(fetch);
            if constexpr (tileWidth * Step::bytes > 64 && Down == 0) {
                fetchSoon(fetch + 64);
            } else if constexpr (tileWidth * Step::bytes > 64) {
                // Two whole lines a step are more than the processor's own fetching brings.
                __builtin_prefetch(left + 8 * stepBytes);
                __builtin_prefetch(right + 8 * stepBytes);
            }
            const auto lefts = Step::load(left);
            const auto rights = Step::load(right);
            const float* x[]{(Row < stripHeight ? upper : lower) + Row % stripHeight * down...};
            ((leftSums[Row] = Step::add(leftSums[Row], x[Row], half, lefts),
              rightSums[Row] = Step::add(rightSums[Row], x[Row], half, rights)),
             ...);
            upper += along;
            lower += along;
            left += stepBytes;
            right += stepBytes;
            fetch += fetchStep;
        }
        (addTotal<Step>(leftSums[Row], leftUnits, last, totals + Row * tileWidth), ...);
        (addTotal<Step>(rightSums[Row], rightUnits, last, totals + Row * tileWidth + width), ...);
    }
}

template <typename Step, int... Row>
constexpr auto tileOfRows(std::integer_sequence<int, Row...> /*rows*/) {
    return multiplyTile<Step, 0, 0, Row...>;
}

struct Kernel {
    std::array<void (*)(const Tile&), tileHeight> ofHeight;
    /// For a whole tile of copied rows, and of strips.
    void (*ofCopies)(const Tile&);
    void (*ofStrips)(const Tile&);
    std::int64_t bytes;
    bool hasUnits;
};

template <typename Step, int... Row>
constexpr Kernel kernelOf(std::integer_sequence<int, Row...> /*rows*/) {
    return {{tileOfRows<Step>(std::make_integer_sequence<int, Row + 1>())...},
            multiplyTile<Step, sliceStride, 1, Row...>,
            multiplyTile<Step, 1, stripHeight, Row...>,
            Step::bytes,
            WithUnits<Step>};
}

template <typename Step>
constexpr Kernel kernel = kernelOf<Step>(std::make_integer_sequence<int, tileHeight>());

/// Only AVX-512 has the instructions.
template <template <bool> typename Step>
const Kernel& nativeIf(bool present) {
    if constexpr (HWY_TARGET == HWY_AVX3) {
        if (present) {
            return kernel<Step<true>>;
        }
    }
    return kernel<Step<false>>;
}

const Kernel& kernelFor(PanelType type) {
#if HWY_TARGET == HWY_AVX3
    const bool vnni = __builtin_cpu_supports("avx512vnni");
#else
    const bool vnni = false;
#endif
    switch (type) {
    case PanelType::Int16:
        return nativeIf<Int16Step>(vnni);
    case PanelType::Int8:
        return nativeIf<Int8Step>(vnni);
    case PanelType::BFloat16:
        return nativeIf<BFloat16Step>(hasBFloat16());
    case PanelType::StoredBFloat16:
        return kernel<StoredBFloat16Step>;
    case PanelType::StoredFloat16:
        return kernel<StoredFloat16Step>;
    default:
        return kernel<Float32Step>;
    }
}

/// Writes a tile's totals, in their units and with the bias.
void writeTile(const PanelProduct& product, const float* totals, std::int64_t top,
               std::int64_t height, std::int64_t column, std::int64_t count) {
    for (std::int64_t lane = 0; lane < count; lane += width) {
        const std::int64_t first = column + lane;
        const auto mask = hn::FirstN(floats, count - lane);
        const bool full = count - lane >= width;
        std::array<float, width> edge{};
        if (product.bias != nullptr && !full) {
            std::copy_n(product.bias + first, count - lane, edge.begin());
        }
        const Floats bias =
            hn::LoadU(floats, product.bias != nullptr && full ? product.bias + first : edge.data());
        const Floats units = product.columnUnits != nullptr
                                 ? hn::LoadU(floats, product.columnUnits + first)
                                 : hn::Set(floats, 1);
        for (std::int64_t row = top; row < top + height; ++row) {
            const float unit = product.rowUnits != nullptr ? product.rowUnits[row] : 1;
            const Floats sums = hn::Load(floats, totals + (row - top) * tileWidth + lane);
            const Floats value = hn::MulAdd(hn::Mul(sums, hn::Set(floats, unit)), units, bias);
            float* out = product.out + row * product.columns + first;
            if (full) {
                hn::StoreU(value, floats, out);
            } else {
                hn::BlendedStore(value, mask, floats, out);
            }
        }
    }
}

using Scratch = hwy::AlignedFreeUniquePtr<float[]>;

Scratch scratch(std::int64_t words) {
    Scratch memory = hwy::AllocateAligned<float>(std::max<std::int64_t>(1, words));
    if (!memory) {
        throw std::bad_alloc();
    }
    return memory;
}

/// One thread's share of a product. A block of rows, or a slice of it, stays in the second-level
/// cache while the panels pass by. Each sum takes its terms in the same order however it is cut.
class Share {
public:
    Share(const PanelProduct& product, std::int64_t begin, std::int64_t end)
        : m_product(product), m_begin(begin * panelWidth),
          m_end(std::min(end * panelWidth, product.columns)),
          m_kernel(kernelFor(product.columnUnits != nullptr ? PanelType::Int16 : product.type)),
          m_halves(&m_kernel == &kernel<StoredBFloat16Step> ? 2 : 1),
          m_columnBytes(stepsFor(product.depth) * m_kernel.bytes), m_sliceDepth(product.depth) {
        if (product.rows > tileHeight && product.depth > 0) {
            const std::int64_t slices = blocksOf(m_halves * product.depth, sliceWords);
            m_sliceDepth = blocksOf(product.depth, slices * pairsPerUnit) * pairsPerUnit;
        }
    }

    void run() {
        constexpr std::int64_t cachedWords = 48 * 1024 * (tileHeight / stripHeight);
        const std::int64_t depth = m_product.depth;
        const std::int64_t tiles = blocksOf(m_product.rows, tileHeight);
        const std::int64_t mostTiles = std::clamp<std::int64_t>(
            cachedWords / (tileHeight * m_halves * m_sliceDepth + 1), 1, tiles + 1);
        if (m_product.plainRows && tiles > 1) {
            m_copies = scratch(mostTiles * tileHeight * sliceStride);
        }
        if (m_sliceDepth < depth) {
            m_totals = scratch(mostTiles * blocksOf(m_end - m_begin, tileWidth) * tileSize);
        }
        const std::int64_t blocks = blocksOf(tiles, mostTiles);
        for (std::int64_t block = 0; block < blocks; ++block) {
            const std::int64_t top = tiles * block / blocks * tileHeight;
            const std::int64_t bottom =
                std::min(tiles * (block + 1) / blocks * tileHeight, m_product.rows);
            std::int64_t from = 0;
            do {
                multiplySlice(top, bottom, from, std::min(m_sliceDepth, depth - from));
                from += m_sliceDepth;
            } while (from < depth);
        }
    }

private:
    /// Units take a step of their own.
    std::int64_t stepsFor(std::int64_t depth) const {
        return m_kernel.hasUnits ? blocksOf(depth, pairsPerUnit) * (pairsPerUnit + 1) : depth;
    }

    const char* weightsAt(std::int64_t column, std::int64_t from) const {
        const std::int64_t lane = column % panelWidth;
        return reinterpret_cast<const char*>(m_product.panels) + (column - lane) * m_columnBytes +
               (stepsFor(from) * panelWidth + lane) * m_kernel.bytes;
    }

    /// The first tile of a slice, as far as its rows go.
    Tile rowsOf(std::int64_t top, std::int64_t bottom, std::int64_t from, std::int64_t depth) {
        const std::int64_t whole = m_product.depth;
        const std::int64_t rowWords = m_halves * whole;
        const float* rows = m_product.strips + top * rowWords;
        if (!m_product.plainRows) {
            return {.upper = rows + from * stripHeight,
                    .lower = rows + (from + rowWords) * stripHeight,
                    .down = 1,
                    .along = stripHeight,
                    .half = whole * stripHeight};
        }
        if (!m_copies) {
            return {rows, rows + stripHeight * rowWords, rowWords, 1, whole};
        }
        float* copies = m_copies.get();
        for (std::int64_t row = 0; row < bottom - top; ++row) {
            for (std::int64_t half = 0; half < m_halves; ++half) {
                std::memcpy(copies + row * sliceStride + half * depth,
                            rows + row * rowWords + half * whole + from, depth * sizeof(float));
            }
        }
        return {copies, copies + stripHeight * sliceStride, sliceStride, 1, depth};
    }

    void multiplySlice(std::int64_t top, std::int64_t bottom, std::int64_t from,
                       std::int64_t depth) {
        Tile slice = rowsOf(top, bottom, from, depth);
        slice.depth = depth;
        slice.first = from == 0;
        slice.last = from + depth == m_product.depth;
        const std::int64_t tileWords = (slice.lower - slice.upper) * (tileHeight / stripHeight);
        const auto ofWholeTile = m_copies              ? m_kernel.ofCopies
                                 : m_product.plainRows ? m_kernel.ofHeight.back()
                                                       : m_kernel.ofStrips;
        // The tiles share the fetching of the panels that come next, each within one panel.
        constexpr std::int64_t panelsAcross = std::max<std::int64_t>(1, tileWidth / panelWidth);
        const std::int64_t tiles = blocksOf(bottom - top, tileHeight);
        const bool apart = m_sliceDepth < m_product.depth;
        const std::int64_t ways = apart ? panelsAcross : 1;
        slice.fetchStep =
            blocksOf(tileWidth * m_kernel.bytes / ways, std::max<std::int64_t>(1, tiles / ways));

        HWY_ALIGN float lone[tileSize];
        float* kept = m_totals.get();
        for (std::int64_t column = m_begin; column < m_end; column += tileWidth) {
            const std::int64_t next = column + tileWidth < m_end ? column + tileWidth : column;
            const std::int64_t lane = next % panelWidth;
            const std::int64_t skipped = lane * stepsFor(depth) * m_kernel.bytes;
            Tile tile = slice;
            tile.left = weightsAt(column, from);
            tile.right = weightsAt(column + width < m_end ? column + width : column, from);
            for (std::int64_t i = 0; i < tiles; ++i) {
                const std::int64_t row = top + i * tileHeight;
                const std::int64_t height = std::min(tileHeight, bottom - row);
                tile.upper = slice.upper + i * tileWords;
                tile.lower = slice.lower + i * tileWords;
                const std::int64_t panel = apart ? i % panelsAcross : 0;
                const std::int64_t turn = apart ? i / panelsAcross : i;
                tile.fetch = weightsAt(next - lane + panel * panelWidth, from) + skipped +
                             turn * stepsFor(depth) * slice.fetchStep;
                tile.totals = kept != nullptr ? std::exchange(kept, kept + tileSize) : lone;
                (height == tileHeight ? ofWholeTile : m_kernel.ofHeight[height - 1])(tile);
                if (tile.last) {
                    writeTile(m_product, tile.totals, row, height, column,
                              std::min(tileWidth, m_end - column));
                }
            }
        }
    }

    const PanelProduct& m_product;
    std::int64_t m_begin;
    std::int64_t m_end;
    const Kernel& m_kernel;
    /// How many words of a row meet one of a panel.
    std::int64_t m_halves;
    std::int64_t m_columnBytes;
    std::int64_t m_sliceDepth;
    Scratch m_copies;
    Scratch m_totals;
};

void multiplyPanels(const PanelProduct& product, std::int64_t begin, std::int64_t end) {
    Share(product, begin, end).run();
}

} // namespace
} // namespace headway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace headway {

HWY_EXPORT(multiplyPanels);

void PanelProduct::run(std::int64_t begin, std::int64_t end) const {
    HWY_DYNAMIC_DISPATCH(multiplyPanels)(*this, begin, end);
}

} // namespace headway
#endif
