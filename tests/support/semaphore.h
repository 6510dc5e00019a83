#pragma once

#include <condition_variable>
#include <mutex>

namespace headway::test {

/// Unlike QSemaphore, one that ThreadSanitizer can see into.
class Semaphore {
public:
    void release() {
        const std::scoped_lock lock(m_mutex);
        ++m_count;
        m_released.notify_one();
    }
    void acquire() {
        std::unique_lock lock(m_mutex);
        m_released.wait(lock, [this] { return m_count > 0; });
        --m_count;
    }

private:
    std::mutex m_mutex;
    std::condition_variable m_released;
    int m_count = 0;
};

} // namespace headway::test
