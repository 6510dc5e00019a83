#pragma once

#include <cstdint>

namespace headway {

/// While one lives, the allocator keeps what is freed. Every pass of a training frees gigabytes
/// that the next one needs again, and this spares the kernel mapping and zeroing them each time.
class KeptHeap {
public:
    /// `budget` is how far the process may grow from here by what is kept.
    explicit KeptHeap(std::int64_t budget);
    ~KeptHeap();
    KeptHeap(const KeptHeap&) = delete;
    KeptHeap& operator=(const KeptHeap&) = delete;

    /// Gives back what is free if the budget is spent. Blocks of changing sizes leave gaps, so
    /// without this the process would grow from step to step.
    void stayWithinBudget() const;

private:
    std::int64_t m_limit;
};

} // namespace headway
