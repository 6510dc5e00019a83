#include "widgets/training_flow.h"

#include "core/base/format.h"
#include "core/base/names.h"
#include "core/data/sources.h"
#include "sessions/store/trainings.h"
#include "sessions/store/views.h"
#include "sessions/training.h"
#include "sessions/training_stops.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"
#include "widgets/session_flow.h"

namespace headway {
namespace {

using Post = WorkerLink::Post;

constexpr const char* viewName = "debias";

TrainRequest defaultControls() {
    TrainRequest controls;
    controls.model.compute.precision = fastestPrecision(machineSettings().device);
    return controls;
}

/// To train likewise, into a folder of its own.
TrainRequest controlsOf(const TrainRun& run) {
    TrainRequest controls = onThisMachine(run.request);
    controls.out.clear();
    return controls;
}

/// Whether the controls ask for the training that `run` began.
bool askFor(TrainRequest controls, const TrainRun& run) {
    for (std::string& source : controls.pairs.data) {
        source = lastingSource(source, CatalogueKind::SentencePairs);
    }
    if (controls.model.name.empty()) {
        controls.model.name = defaultEncoder;
    }
    const TrainRequest& begun = run.request;
    return controls.out.empty() && lastingSource(controls.model.name) == begun.model.name &&
           controls.model.compute.precision == begun.model.compute.precision &&
           controls.pairs == begun.pairs && controls.recipe == begun.recipe &&
           controls.seed == begun.seed;
}

} // namespace

TrainingFlow::TrainingFlow(WorkerLink& link, SessionFlow& session, QObject* parent)
    : QObject(parent), m_link(link), m_session(session), m_controls(defaultControls()) {
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            m_link.cancel(Channel::Train);
            m_link.cancel(Channel::TrainRun);
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        } else if (channel == Channel::Train) {
            reload();
        } else if (channel == Channel::TrainRun) {
            m_stopping = false;
            emit changed();
        }
    });
}

Path TrainingFlow::modelsFolder() {
    return SessionFlow::unnamedFolder().parent_path() / "models";
}

Path TrainingFlow::unusedFolder(const std::string& model, const std::string& method) {
    const std::string stem = concat(titleOf(model), "-", method);
    Path folder = modelsFolder() / stem;
    std::error_code code;
    for (int copy = 2; std::filesystem::exists(folder, code); ++copy) {
        folder.replace_filename(concat(stem, "-", copy));
    }
    return folder;
}

TrainingFlow::State TrainingFlow::state() const {
    if (m_link.busy(Channel::Train)) {
        return State::Training;
    }
    if (m_stopping) {
        return State::Stopping;
    }
    // One that reads as running has lost its process, or else its folder's lock refuses Resume.
    const bool stoppedShort = m_run && canResume(*m_run);
    return !m_cancelled && (stoppedShort || m_unstarted) ? State::Paused : State::Idle;
}

bool TrainingFlow::startResumes() const {
    return state() == State::Paused && m_run && askFor(m_controls, *m_run);
}

void TrainingFlow::edit(const std::function<void(TrainRequest&)>& change) {
    const TrainRequest before = m_controls;
    change(m_controls);
    if (m_controls == before) {
        return;
    }
    // While sessions are being switched, the controls would land in the wrong one.
    if (!m_link.busy(Channel::Session)) {
        // A list of one's own is work, so a session that is still in memory gets a file.
        if (before.pairs.words.own.empty() && !m_controls.pairs.words.own.empty() &&
            !m_link.busy(Channel::SaveAs)) {
            m_link.request(
                Channel::SaveAs, Urgency::Immediate,
                [&session = m_session](Workbench& workbench, const Progress& /*progress*/,
                                       const Post& post) { session.ensureFile(workbench, post); });
        }
        m_link.write([controls = m_controls](Workbench& workbench) {
            storeViewState(workbench.session(), viewName, controls);
        });
    }
    emit controlsChanged();
}

void TrainingFlow::choosePreset(TrainingPreset preset) {
    edit([=](TrainRequest& controls) {
        controls.recipe.lambda = MabelRecipe().lambda;
        controls.recipe = controls.recipe.as(preset);
    });
}

void TrainingFlow::start() {
    if (startResumes()) {
        resume();
        return;
    }
    TrainRequest request = m_controls;
    if (request.model.name.empty()) {
        request.model.name = defaultEncoder;
    }
    if (request.out.empty()) {
        request.out = unusedFolder(request.model.name,
                                   nameOf(request.recipe.preset().value_or(TrainingPreset::Mabel)));
    }
    if (m_run) {
        m_previous = std::exchange(m_run, nullptr);
    }
    submit(request);
}

void TrainingFlow::resume() {
    submit(m_run ? m_run->request : m_unstarted.value_or(m_controls));
}

void TrainingFlow::submit(const TrainRequest& request) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    m_cancelled = false;
    m_unstarted = request;
    m_link.cancel(Channel::TrainRun);
    const auto job = std::make_shared<bool>();
    m_job = job;
    const auto work = [this, request = onThisMachine(request),
                       job](Workbench& workbench, const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        const auto show = [&](const TrainRun& run) {
            post([this, copy = std::make_shared<const TrainRun>(run)] { present(copy); });
        };
        show(train(workbench, request, show, progress));
        post([this, out = request.out] {
            emit done(tr("The trained model is in %1").arg(qt(out)));
        });
    };
    m_link.request(Channel::Train, Urgency::Background, work);
    emit changed();
}

void TrainingFlow::pause() {
    m_stopping = m_link.busy(Channel::Train);
    m_link.cancel(Channel::Train);
}

void TrainingFlow::cancel() {
    if (m_run) {
        m_cancelled = true;
        m_link.write([id = m_run->id](Workbench& workbench) {
            if (!workbench.session().readOnly()) {
                giveUpTraining(workbench.database(), id);
            }
        });
    }
    m_unstarted.reset();
    m_link.busy(Channel::Train) ? pause() : reload();
}

void TrainingFlow::reload() {
    if (!m_stopping) {
        m_unstarted.reset();
    }
    if (!m_run && !m_unstarted) {
        m_run = std::exchange(m_previous, nullptr);
    }
    if (m_run && (m_run->status == RunStatus::Running || m_cancelled) &&
        !m_link.busy(Channel::Session)) {
        // A background job would wait behind all other long work. This one may come before the
        // training has unwound, and then asks again.
        const auto work = [this, id = m_run->id, job = m_job](Workbench& workbench,
                                                              const Progress& /*progress*/,
                                                              const Post& post) {
            if (!job.expired()) {
                post([this] { reload(); });
                return;
            }
            post([this, run = std::make_shared<const TrainRun>(
                            loadTraining(workbench.database(), id))] { present(run); });
        };
        m_link.request(Channel::TrainRun, Urgency::Immediate, work);
    } else {
        m_stopping = false;
    }
    emit changed();
}

void TrainingFlow::present(const std::shared_ptr<const TrainRun>& run) {
    m_run = run;
    m_previous.reset();
    m_unstarted.reset();
    emit changed();
}

void TrainingFlow::showRun(RunId id) {
    if (m_link.busy(Channel::Train)) {
        if (!m_run || m_run->id != id) {
            emit done(tr("Pause the training to look at another one."));
        }
        return;
    }
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post(
            [this, run = std::make_shared<const TrainRun>(loadTraining(workbench.database(), id))] {
                m_cancelled = false;
                edit([&](TrainRequest& controls) { controls = controlsOf(*run); });
                present(run);
            });
    };
    m_link.request(Channel::TrainRun, m_stopping ? Urgency::Background : Urgency::Immediate, work);
}

void TrainingFlow::restore() {
    m_cancelled = false;
    present(nullptr);
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        Database& database = workbench.database();
        const std::optional<RunId> id = latestTraining(database);
        const auto run =
            id ? std::make_shared<const TrainRun>(loadTraining(database, *id)) : nullptr;
        post([this, run, stored = loadViewState<TrainRequest>(database, viewName)] {
            m_controls = stored.value_or(run ? controlsOf(*run) : defaultControls());
            emit controlsChanged();
            present(run);
            if (run) {
                emit restored();
            }
        });
    };
    m_link.request(Channel::TrainRun, Urgency::Immediate, work);
}

} // namespace headway
