#pragma once

#include "core/base/progress.h"
#include "sessions/failure.h"

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace headway {

class Workbench;

enum class Urgency {
    Background,  ///< Minutes: probing. Also whatever must never run inside another job.
    Interactive, ///< Seconds, while the user watches: an answer.
    Immediate,   ///< Moments: a click, or a write that must not be lost.
};

struct Job {
    /// Who asks. A view's newest job replaces its older ones; those with no view replace nothing.
    std::string view;
    Urgency urgency = Urgency::Immediate;
    std::function<void(Workbench&, const Progress&)> work;
    /// Hears the work's steps and warnings.
    Progress progress;
    /// Called if the work throws or is cancelled under way; not if it was dropped before it began.
    std::function<void(const Failure&)> onFailure;
};

/// The one thread that owns the Workbench, and so the models and the database.
///
/// Concurrency contract:
/// - The public functions may be called from any thread, and never wait for a job.
/// - A job's functions all run on the worker thread. They hand results over as copies or as shared
///   immutable objects.
/// - The most urgent job starts first, and equals start in order. At each Progress::step of a
///   running job, waiting jobs that are strictly more urgent run to their end.
/// - A cancelled or replaced job gets Cancelled thrown from its next step.
/// - The destructor finishes the Immediate jobs, cancels the others and joins the thread.
class Worker {
public:
    Worker();
    ~Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;

    void submit(Job job);
    void cancel(const std::string& view);

private:
    struct Running {
        const Job* job;
        bool cancelled = false;
    };

    void serve();
    /// Runs waiting jobs that are more urgent than the one under way, or any if there is none.
    void runWaiting(Workbench& workbench);
    void run(const Job& job, Workbench& workbench);
    void cancelIf(const std::function<bool(const Job&)>& unwanted);

    std::mutex m_mutex;
    std::condition_variable m_wake;
    std::deque<Job> m_waiting;
    /// The innermost last.
    std::vector<Running> m_running;
    bool m_closing = false;
    std::thread m_thread;
};

} // namespace headway
