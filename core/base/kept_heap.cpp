#include "core/base/kept_heap.h"

#include "core/base/memory_limits.h"

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace headway {
namespace {

constexpr int largestFromHeap = 32 << 20;

void keep([[maybe_unused]] int bytes) {
#if defined(__GLIBC__)
    mallopt(M_MMAP_THRESHOLD, largestFromHeap);
    mallopt(M_TRIM_THRESHOLD, bytes);
    malloc_trim(0);
#endif
}

} // namespace

KeptHeap::KeptHeap(std::int64_t budget) : m_limit(budget) {
    keep(-1);
    m_limit += residentMemory();
}

void KeptHeap::stayWithinBudget() const {
    if (residentMemory() > m_limit) {
        keep(-1);
    }
}

KeptHeap::~KeptHeap() {
    // Where glibc's own thresholds settle once large blocks have been freed.
    keep(2 * largestFromHeap);
}

} // namespace headway
