#include "bench/limits.h"

#include "core/model/panel_product.h"
#include "core/model/weight_memory.h"

#include <algorithm>
#include <chrono>
#include <cstring>
#include <thread>
#include <vector>

namespace headway {
namespace {

double secondsOnThreads(int threads, const std::function<void(int)>& work) {
    return secondsOf([&] {
        std::vector<std::jthread> all;
        all.reserve(threads);
        for (int thread = 0; thread < threads; ++thread) {
            all.emplace_back(work, thread);
        }
    });
}

/// Every byte is 0x3c, which makes ordinary floats.
std::shared_ptr<std::byte> filled(std::size_t bytes) {
    auto memory = weightMemory(bytes);
    std::memset(memory.get(), 0x3c, bytes);
    return memory;
}

} // namespace

double secondsOf(const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double readingRate(int threads) {
    constexpr std::size_t bytes = std::size_t{1} << 30U;
    constexpr std::size_t cacheLine = 64;
    static const auto memory = filled(bytes);
    const volatile std::byte* start = memory.get();
    double best = 0;
    for (const std::size_t streams : {1, 2, 4}) {
        const std::size_t length = bytes / threads / streams;
        const double seconds = secondsOnThreads(threads, [&](int thread) {
            // One byte brings its whole line.
            for (std::size_t at = 0; at < length; at += cacheLine) {
                for (std::size_t stream = 0; stream < streams; ++stream) {
                    [[maybe_unused]] const std::byte seen =
                        start[(thread * streams + stream) * length + at];
                }
            }
        });
        best = std::max(best, bytes / seconds);
    }
    return best;
}

double productRate(int threads) {
    constexpr std::int64_t rows = 1536;
    constexpr std::int64_t words = 1024;
    constexpr std::int64_t panelsEach = 128;
    constexpr int repeats = 6;
    const std::int64_t columns = threads * panelsEach * panelWidth;
    const auto x = filled(rows * words * sizeof(float));
    const auto weight = filled(columns * words * sizeof(float));
    const auto out = filled(rows * columns * sizeof(float));
    const PanelProduct product{.strips = reinterpret_cast<const float*>(x.get()),
                               .panels = reinterpret_cast<const float*>(weight.get()),
                               .bias = nullptr,
                               .out = reinterpret_cast<float*>(out.get()),
                               .rows = rows,
                               .depth = words,
                               .columns = columns};
    const double seconds = secondsOnThreads(threads, [&](int thread) {
        for (int repeat = 0; repeat < repeats; ++repeat) {
            product.run(thread * panelsEach, (thread + 1) * panelsEach);
        }
    });
    return 2.0 * repeats * rows * words * static_cast<double>(columns) / seconds;
}

} // namespace headway
