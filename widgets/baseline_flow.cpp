#include "widgets/baseline_flow.h"

#include "core/base/names.h"
#include "sessions/baselines.h"
#include "sessions/store/baselines.h"
#include "sessions/store/views.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"
#include "widgets/session_flow.h"
#include "widgets/training_flow.h"

namespace headway {
namespace {

using Post = WorkerLink::Post;

constexpr const char* viewName = "baselines";

BaselineControls defaultControls() {
    BaselineControls controls;
    controls.model.compute.precision = fastestPrecision(machineSettings().device);
    return controls;
}

/// To do likewise, on this machine's processor and into a folder of its own.
BaselineControls controlsOf(const BaselineRun& run) {
    BaselineRequest request = onThisMachine(run.request);
    request.pairs = {};
    request.out.clear();
    return {request};
}

} // namespace

BaselineFlow::BaselineFlow(WorkerLink& link, SessionFlow& session, TrainingFlow& training,
                           QObject* parent)
    : QObject(parent), m_link(link), m_session(session), m_training(training),
      m_controls(defaultControls()) {
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            stop();
            m_link.cancel(Channel::BaselineRun);
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        } else if (channel == Channel::Baseline) {
            emit changed();
        }
    });
}

void BaselineFlow::edit(const std::function<void(BaselineControls&)>& change) {
    const BaselineControls before = m_controls;
    change(m_controls);
    if (m_controls == before) {
        return;
    }
    m_link.writeUnlessSwitching([controls = m_controls](Workbench& workbench) {
        storeViewState(workbench.session(), viewName, controls);
    });
    emit controlsChanged();
}

void BaselineFlow::start() {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    BaselineRequest request = static_cast<const BaselineRequest&>(m_controls);
    if (request.model.name.empty()) {
        request.model.name = defaultEncoder;
    }
    if (m_controls.cda) {
        m_training.choosePreset(TrainingPreset::Cda);
        m_training.edit([&](TrainRequest& controls) {
            controls.model = request.model;
            controls.seed = request.seed;
            controls.out = request.out;
        });
        emit trainingPrepared();
        return;
    }
    request.pairs = m_training.controls().pairs;
    if (request.out.empty()) {
        request.out = TrainingFlow::unusedFolder(request.model.name, nameOf(request.recipe.method));
    }
    const auto work = [this, request = onThisMachine(request)](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        post([this, run = makeBaseline(workbench, request, progress)] {
            present(run);
            emit done(tr("The new model is in %1").arg(qt(run.request.out)));
        });
    };
    m_link.request(Channel::Baseline, Urgency::Background, work);
    emit changed();
}

void BaselineFlow::stop() {
    m_link.cancel(Channel::Baseline);
}

void BaselineFlow::showRun(RunId id) {
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post([this, run = loadBaseline(workbench.database(), id)] {
            edit([&](BaselineControls& controls) { controls = controlsOf(run); });
            m_training.edit([&](TrainRequest& controls) { controls.pairs = run.request.pairs; });
            present(run);
        });
    };
    m_link.request(Channel::BaselineRun, Urgency::Immediate, work);
}

void BaselineFlow::restore() {
    present({});
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        Database& database = workbench.database();
        const std::optional<RunId> id = latestBaseline(database);
        post([this, run = id ? std::optional(loadBaseline(database, *id)) : std::nullopt,
              stored = loadViewState<BaselineControls>(database, viewName)] {
            m_controls = stored.value_or(run ? controlsOf(*run) : defaultControls());
            emit controlsChanged();
            present(run);
            if (run) {
                emit restored(run->id);
            }
        });
    };
    m_link.request(Channel::BaselineRun, Urgency::Immediate, work);
}

void BaselineFlow::present(std::optional<BaselineRun> run) {
    m_run = std::move(run);
    emit changed();
}

} // namespace headway
