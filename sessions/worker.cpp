#include "sessions/worker.h"

#include "core/base/error.h"
#include "sessions/workbench.h"

#include <algorithm>

namespace headway {

Worker::Worker() : m_thread([this] { serve(); }) {}

Worker::~Worker() {
    {
        const std::scoped_lock lock(m_mutex);
        m_closing = true;
        cancelIf([](const Job& job) { return job.urgency != Urgency::Immediate; });
    }
    m_wake.notify_one();
    m_thread.join();
}

void Worker::submit(Job job) {
    {
        const std::scoped_lock lock(m_mutex);
        cancelIf([&](const Job& older) { return !job.view.empty() && older.view == job.view; });
        m_waiting.push_back(std::move(job));
    }
    m_wake.notify_one();
}

void Worker::cancel(const std::string& view) {
    const std::scoped_lock lock(m_mutex);
    cancelIf([&](const Job& job) { return job.view == view; });
}

void Worker::cancelIf(const std::function<bool(const Job&)>& unwanted) {
    std::erase_if(m_waiting, unwanted);
    for (Running& running : m_running) {
        running.cancelled = running.cancelled || unwanted(*running.job);
    }
}

void Worker::serve() {
    Workbench workbench;
    for (;;) {
        {
            std::unique_lock lock(m_mutex);
            m_wake.wait(lock, [this] { return m_closing || !m_waiting.empty(); });
            if (m_waiting.empty()) {
                return;
            }
        }
        runWaiting(workbench);
    }
}

void Worker::runWaiting(Workbench& workbench) {
    std::unique_lock lock(m_mutex);
    for (;;) {
        const auto next =
            std::max_element(m_waiting.begin(), m_waiting.end(),
                             [](const Job& a, const Job& b) { return a.urgency < b.urgency; });
        if (next == m_waiting.end() ||
            (!m_running.empty() &&
             (m_running.back().cancelled || next->urgency <= m_running.back().job->urgency))) {
            return;
        }
        const Job job = std::move(*next);
        m_waiting.erase(next);
        m_running.push_back({&job});
        lock.unlock();
        run(job, workbench);
        lock.lock();
        m_running.pop_back();
    }
}

void Worker::run(const Job& job, Workbench& workbench) {
    const auto yield = [&](const ProgressStep& step) {
        job.progress.step(step);
        runWaiting(workbench);
        const std::scoped_lock lock(m_mutex);
        if (m_running.back().cancelled) {
            throw Cancelled();
        }
    };
    try {
        job.work(workbench, {yield, job.progress.onWarning});
    } catch (const std::exception&) {
        if (job.onFailure) {
            job.onFailure(currentFailure());
        }
    }
}

} // namespace headway
