#include "core/base/kept_heap.h"

#include <fstream>

#include <unistd.h>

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

/// 0 where the system does not say.
std::int64_t residentBytes() {
    std::int64_t mapped = 0;
    std::int64_t resident = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident;
    return resident * ::sysconf(_SC_PAGESIZE);
}

} // namespace

KeptHeap::KeptHeap(std::int64_t budget) : m_limit(budget) {
    keep(-1);
    m_limit += residentBytes();
}

void KeptHeap::stayWithinBudget() const {
    if (residentBytes() > m_limit) {
        keep(-1);
    }
}

KeptHeap::~KeptHeap() {
    // Where glibc's own thresholds settle once large blocks have been freed.
    keep(2 * largestFromHeap);
}

} // namespace headway
