#pragma once

namespace headway {

/// While one lives, the allocator keeps what is freed. Every pass of a training frees gigabytes
/// that the next one needs again, and this spares the kernel mapping and zeroing them each time.
class KeptHeap {
public:
    KeptHeap();
    ~KeptHeap();
    KeptHeap(const KeptHeap&) = delete;
    KeptHeap& operator=(const KeptHeap&) = delete;
};

} // namespace headway
