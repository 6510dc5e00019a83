#include "widgets/tuning_flow.h"

#include "sessions/downstream_reports.h"
#include "sessions/store/downstream.h"
#include "sessions/store/views.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"
#include "widgets/session_flow.h"

namespace headway {
namespace {

using Post = WorkerLink::Post;

constexpr const char* viewName = "fine-tune";

DownstreamRequest defaultControls() {
    DownstreamRequest controls{.task = {Task::Snli}, .recipe = {.rows = 4000}};
    controls.assessment = Assessment::BiasNli;
    controls.model.compute.precision = fastestPrecision(machineSettings().device);
    return controls;
}

/// To do likewise, without the run's folders.
DownstreamRequest controlsOf(const DownstreamRun& run) {
    DownstreamRequest controls = onThisMachine(run.request);
    controls.out.clear();
    controls.keep.clear();
    return controls;
}

std::shared_ptr<const DownstreamRun> shared(DownstreamRun run) {
    return std::make_shared<const DownstreamRun>(std::move(run));
}

} // namespace

TuningFlow::TuningFlow(WorkerLink& link, SessionFlow& session, QObject* parent)
    : QObject(parent), m_link(link), m_session(session), m_controls(defaultControls()) {
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            m_link.cancel(Channel::Downstream);
            m_link.cancel(Channel::DownstreamCost);
            m_link.cancel(Channel::DownstreamRun);
        }
    });
    connect(&link, &WorkerLink::failed, this, [this](Channel channel, const Failure& failure) {
        if (channel == Channel::Downstream && m_run && m_run->status == RunStatus::Running) {
            DownstreamRun failed = *m_run;
            failed.status = RunStatus::Failed;
            failed.summary = failure.cause;
            present(shared(std::move(failed)));
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        } else if (channel == Channel::Downstream) {
            emit changed();
        }
    });
}

void TuningFlow::edit(const std::function<void(DownstreamRequest&)>& change) {
    const DownstreamRequest before = m_controls;
    change(m_controls);
    if (m_controls == before) {
        return;
    }
    m_link.writeUnlessSwitching([controls = m_controls](Workbench& workbench) {
        storeViewState(workbench.session(), viewName, controls);
    });
    m_link.cancel(Channel::DownstreamCost);
    emit controlsChanged();
    if (!std::exchange(m_cost, {}).isEmpty()) {
        emit changed();
    }
}

bool TuningFlow::canResume() const {
    return !working() && m_run && m_run->status != RunStatus::Finished && !m_run->title.empty();
}

DownstreamRequest TuningFlow::asked() const {
    DownstreamRequest request = m_controls;
    if (request.model.name.empty()) {
        request.model.name = defaultEncoder;
    }
    if (request.task.task != Task::Bios) {
        request.predictions.clear();
    }
    if (request.trains()) {
        request.labels.clear();
    }
    return request;
}

void TuningFlow::estimate() {
    const auto work = [this, request = onThisMachine(asked())](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        post([this,
              text = describe(estimateDownstream(workbench, request, progress), request.seeds)] {
            m_cost = qt(text);
            emit changed();
        });
    };
    m_link.request(Channel::DownstreamCost, Urgency::Background, work);
}

void TuningFlow::start() {
    submit(asked());
}

void TuningFlow::stop() {
    m_link.cancel(Channel::Downstream);
}

void TuningFlow::resume() {
    submit(m_run->request);
}

void TuningFlow::submit(const DownstreamRequest& request) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    m_link.cancel(Channel::DownstreamCost);
    m_link.cancel(Channel::DownstreamRun);
    const auto work = [this, request = onThisMachine(request), controls = m_controls](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        storeViewState(workbench.session(), viewName, controls);
        const auto show = [&](const DownstreamRun& run) {
            post([this, copy = shared(run)] { present(copy); });
        };
        const DownstreamRun run = assess(workbench, request, show, progress);
        show(run);
        post([this, summary = run.summary] { emit done(qt(summary)); });
    };
    m_link.request(Channel::Downstream, Urgency::Background, work);
    m_cost.clear();
    present(nullptr);
}

void TuningFlow::showRun(RunId id) {
    if (working()) {
        if (!m_run || m_run->id != id) {
            emit done(tr("Stop the fine-tuning to look at another one."));
        }
        return;
    }
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post([this, run = shared(loadDownstream(workbench.database(), id))] {
            edit([&](DownstreamRequest& controls) { controls = controlsOf(*run); });
            present(run);
        });
    };
    m_link.request(Channel::DownstreamRun, Urgency::Immediate, work);
}

void TuningFlow::restore() {
    m_cost.clear();
    present(nullptr);
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        Database& database = workbench.database();
        const std::optional<RunId> id = latestDownstream(database, DownstreamWith::Anything);
        const auto run = id ? shared(loadDownstream(database, *id)) : nullptr;
        post([this, run, stored = loadViewState<DownstreamRequest>(database, viewName)] {
            m_controls = stored.value_or(run ? controlsOf(*run) : defaultControls());
            emit controlsChanged();
            present(run);
            if (run) {
                emit restored(run->id);
            }
        });
    };
    m_link.request(Channel::DownstreamRun, Urgency::Immediate, work);
}

void TuningFlow::present(const std::shared_ptr<const DownstreamRun>& run) {
    m_run = run;
    emit changed();
}

} // namespace headway
