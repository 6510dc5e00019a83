#include "widgets/worker_link.h"

#include "widgets/machine_settings.h"
#include "widgets/pace.h"
#include "widgets/qt_text.h"

namespace headway {
namespace {

std::string viewName(Channel channel) {
    return std::to_string(static_cast<int>(channel));
}

} // namespace

void WorkerLink::request(Channel channel, Urgency urgency, Work work) {
    const quint64 number = ++m_requests;
    m_current[channel] = {number, {}};
    const Post post = [this, channel, number](std::function<void()> action) {
        const auto ifCurrent = [this, channel, number, action = std::move(action)] {
            if (busy(channel) && m_current[channel].number == number) {
                action();
            }
        };
        QMetaObject::invokeMethod(this, ifCurrent, Qt::QueuedConnection);
    };
    const auto finish = [this, channel] { end(channel); };

    Job job{.view = viewName(channel), .urgency = urgency};
    job.work = [post, finish, work = std::move(work)](Workbench& bench, const Progress& progress) {
        work(bench, progress, post);
        post(finish);
    };
    job.progress.onStep = [this, channel, post, pace = Pace(),
                           last = ProgressStep()](const ProgressStep& step) mutable {
        const bool begins = step.stage != last.stage || step.done < last.done;
        last = step;
        if (!pace.admits(begins)) {
            return;
        }
        post([this, channel, step] {
            const double fraction =
                step.total > 0 ? static_cast<double>(step.done) / static_cast<double>(step.total)
                               : -1;
            emit progressed(channel, qt(m_current[channel].meter.describe(step)), fraction);
        });
    };
    job.progress.onWarning = [this, channel, post](const std::string& message) {
        post([this, channel, message] { emit warned(channel, qt(message)); });
    };
    job.onFailure = [this, channel, post, finish](const Failure& failure) {
        if (failure.kind != Failure::Kind::Cancelled) {
            post([this, channel, failure] { emit failed(channel, withSettingsAdvice(failure)); });
        }
        post(finish);
    };
    m_worker.submit(std::move(job));
    emit started(channel);
}

void WorkerLink::write(std::function<void(Workbench&)> work) {
    Job job{.urgency = Urgency::Immediate};
    job.work = [work = std::move(work)](Workbench& bench, const Progress& /*progress*/) {
        work(bench);
    };
    job.onFailure = [this](const Failure& failure) {
        QMetaObject::invokeMethod(
            this, [this, failure] { emit failed(Channel::Session, failure); },
            Qt::QueuedConnection);
    };
    m_worker.submit(std::move(job));
}

void WorkerLink::writeUnlessSwitching(std::function<void(Workbench&)> work) {
    if (!busy(Channel::Session)) {
        write(std::move(work));
    }
}

void WorkerLink::cancel(Channel channel) {
    m_worker.cancel(viewName(channel));
    end(channel);
}

void WorkerLink::end(Channel channel) {
    if (m_current.erase(channel) > 0) {
        emit ended(channel);
    }
}

} // namespace headway
