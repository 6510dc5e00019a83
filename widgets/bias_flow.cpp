#include "widgets/bias_flow.h"

#include "sessions/bias_scoring.h"
#include "sessions/bias_snapshot.h"
#include "sessions/store/bias.h"
#include "widgets/machine_settings.h"
#include "widgets/session_flow.h"

namespace headway {

using Post = WorkerLink::Post;

BiasFlow::BiasFlow(WorkerLink& link, SessionFlow& session, QObject* parent)
    : QObject(parent), m_link(link), m_session(session) {
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            stop();
            m_link.cancel(Channel::BiasRun);
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        }
    });
}

void BiasFlow::score(const BiasRequest& request) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    remember(request);
    const auto work = [this, request = onThisMachine(request)](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        post([this, run = scoreBias(workbench, request, progress)] {
            present(run);
            remember(m_controls);
        });
    };
    m_link.request(Channel::Bias, Urgency::Background, work);
}

void BiasFlow::stop() {
    m_link.cancel(Channel::Bias);
}

void BiasFlow::showRun(RunId id) {
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post([this, run = loadBiasRun(workbench.database(), id)] {
            present(run);
            remember(run->request);
            emit controlsLoaded(m_controls);
        });
    };
    m_link.request(Channel::BiasRun, Urgency::Immediate, work);
}

void BiasFlow::remember(const BiasRequest& controls) {
    m_controls = controls;
    m_link.writeUnlessSwitching(
        [controls, shown = m_run ? std::optional(m_run->id) : std::nullopt](Workbench& workbench) {
            rememberBiasView(workbench, controls, shown);
        });
}

void BiasFlow::restore() {
    present(nullptr);
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        post([this, snapshot = takeBiasSnapshot(workbench)] {
            present(snapshot.run);
            if (snapshot.controls) {
                m_controls = *snapshot.controls;
                emit controlsLoaded(m_controls);
            }
            if (snapshot.run) {
                emit restored(m_run->id);
            }
        });
    };
    m_link.request(Channel::BiasRun, Urgency::Immediate, work);
}

void BiasFlow::present(const BiasRunPtr& run) {
    m_run = run;
    emit runChanged();
}

} // namespace headway
