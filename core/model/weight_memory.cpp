#include "core/model/weight_memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <mutex>
#include <new>

namespace headway {
namespace {

constexpr std::size_t cacheLine = 64;
/// The system gives a slab's pages only as they are written, so its unused end costs nothing.
constexpr std::size_t slabBytes = std::size_t{64} << 20U;

std::shared_ptr<std::byte> newSlab(std::size_t bytes) {
    void* pages = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) {
        throw std::bad_alloc();
    }
    madvise(pages, bytes, MADV_HUGEPAGE);
    return {static_cast<std::byte*>(pages), [bytes](std::byte* start) { munmap(start, bytes); }};
}

} // namespace

std::shared_ptr<std::byte> weightMemory(std::size_t bytes) {
    bytes = (bytes / cacheLine + 1) * cacheLine;
    if (bytes > slabBytes / 4) {
        return newSlab(bytes);
    }
    // A slab lives as long as any matrix in it.
    static std::mutex mutex;
    static std::weak_ptr<std::byte> current;
    static std::size_t used = 0;
    const std::scoped_lock lock(mutex);
    std::shared_ptr<std::byte> slab = current.lock();
    if (!slab || used + bytes > slabBytes) {
        current = slab = newSlab(slabBytes);
        used = 0;
    }
    used += bytes;
    return {slab, slab.get() + used - bytes};
}

} // namespace headway
