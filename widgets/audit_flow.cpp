#include "widgets/audit_flow.h"

#include "sessions/auditing.h"
#include "sessions/model_labels.h"
#include "sessions/store/audits.h"
#include "sessions/store/views.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"
#include "widgets/session_flow.h"
#include "widgets/training_flow.h"

namespace headway {
namespace {

using Post = WorkerLink::Post;

constexpr std::array viewNames{"audit", "ablations"};

AuditControls defaultControls(AuditFlow::Page page) {
    AuditRequest request{.recipe = {.rows = 4000}};
    request.model.compute.precision = fastestPrecision(machineSettings().device);
    if (page == AuditFlow::Ablations) {
        request.ablation.emplace();
    }
    return {request};
}

AuditRunPtr shared(AuditRun run) {
    return std::make_shared<const AuditRun>(std::move(run));
}

} // namespace

AuditFlow::AuditFlow(WorkerLink& link, SessionFlow& session, QObject* parent)
    : QObject(parent), m_link(link),
      m_session(session), m_states{{{defaultControls(Audits)}, {defaultControls(Ablations)}}} {
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            m_link.cancel(Channel::Audit);
            m_link.cancel(Channel::AuditCost);
            m_link.cancel(Channel::AuditRun);
        }
    });
    connect(&link, &WorkerLink::failed, this,
            [this](Channel channel) { m_failed = m_failed || channel == Channel::Audit; });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            restore();
        } else if (channel == Channel::Audit) {
            const AuditRunPtr previous = std::exchange(m_previous, nullptr);
            // One that failed before any result leaves the last table in place.
            const AuditRunPtr run = state(m_started).run;
            const bool isEmpty = !run || (m_failed && run->partsDone == 0);
            present(m_started, isEmpty ? previous : run);
        }
    });
}

void AuditFlow::edit(Page page, const std::function<void(AuditControls&)>& change) {
    State& own = m_states.at(page);
    const AuditControls before = own.controls;
    change(own.controls);
    if (own.controls == before) {
        return;
    }
    m_link.writeUnlessSwitching([page, controls = own.controls](Workbench& workbench) {
        storeViewState(workbench.session(), viewNames.at(page), controls);
    });
    emit controlsChanged();
    if (own.controls.request != before.request) {
        m_link.cancel(Channel::AuditCost);
        own.cost.clear();
    }
    emit changed();
}

std::optional<AuditFlow::Page> AuditFlow::working() const {
    return m_link.busy(Channel::Audit) ? std::optional(m_started) : std::nullopt;
}

bool AuditFlow::canResume(Page page) const {
    const AuditRunPtr& run = state(page).run;
    return !working() && run && run->status != RunStatus::Finished;
}

AuditRequest AuditFlow::asked(Page page) const {
    AuditRequest request = state(page).controls.request;
    if (request.model.name.empty()) {
        request.model.name = defaultEncoder;
    }
    std::erase_if(request.versus, [](const ModelChoice& other) { return other.name.empty(); });
    if (request.ablation && request.ablation->training.out.empty()) {
        request.ablation->training.out =
            TrainingFlow::modelsFolder() / (shortModelName(request.model.name) + "-ablations");
    }
    return request;
}

void AuditFlow::estimate(Page page) {
    const auto work = [this, page, request = onThisMachine(asked(page))](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        post([this, page, cost = estimateAudit(workbench, request, progress)] {
            m_states.at(page).cost = qt(describeAuditCost(cost.seconds(), cost.parts.size()));
            emit changed();
        });
    };
    m_link.request(Channel::AuditCost, Urgency::Background, work);
}

void AuditFlow::start(Page page) {
    submit(page, asked(page));
}

void AuditFlow::stop() {
    m_link.cancel(Channel::Audit);
}

void AuditFlow::resume(Page page) {
    submit(page, state(page).run->request);
}

void AuditFlow::submit(Page page, const AuditRequest& request) {
    if (m_link.busy(Channel::Session) || working()) {
        return;
    }
    m_link.cancel(Channel::AuditCost);
    m_link.cancel(Channel::AuditRun);
    const auto work = [this, page, request = onThisMachine(request)](
                          Workbench& workbench, const Progress& progress, const Post& post) {
        m_session.ensureFile(workbench, post);
        const auto show = [&](const AuditRun& run) {
            post([this, page, copy = shared(run)] { present(page, copy); });
        };
        const AuditRun run = runAudit(workbench, request, show, progress);
        show(run);
        post([this, summary = run.summary] { emit done(qt(summary)); });
    };
    m_started = page;
    m_failed = false;
    m_previous = state(page).run;
    m_states.at(page).cost.clear();
    m_link.request(Channel::Audit, Urgency::Background, work);
    present(page, nullptr);
}

void AuditFlow::showRun(RunId id) {
    const auto work = [this, id](Workbench& workbench, const Progress& /*progress*/,
                                 const Post& post) {
        post([this, run = shared(loadAudit(workbench.database(), id))] {
            const Page page = run->request.ablation ? Ablations : Audits;
            if (working() != page) {
                edit(page, [&](AuditControls& controls) {
                    controls.request = onThisMachine(run->request);
                });
                present(page, run);
            } else if (!state(page).run || state(page).run->id != run->id) {
                emit done(tr("Stop this page's run to look at another one."));
            }
            emit shown(page);
        });
    };
    m_link.request(Channel::AuditRun, Urgency::Immediate, work);
}

void AuditFlow::restore() {
    present(Audits, nullptr);
    present(Ablations, nullptr);
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        Database& database = workbench.database();
        for (const Page page : {Audits, Ablations}) {
            const std::optional<RunId> id = latestAudit(database, page == Ablations);
            const AuditRunPtr run = id ? shared(loadAudit(database, *id)) : nullptr;
            AuditControls controls = loadViewState<AuditControls>(database, viewNames.at(page))
                                         .value_or(run ? AuditControls{onThisMachine(run->request)}
                                                       : defaultControls(page));
            if (controls.request.ablation.has_value() != (page == Ablations)) {
                controls = defaultControls(page);
            }
            post([this, page, run, controls, isNewest = run && isNewestWork(database, *run)] {
                m_states.at(page) = {controls};
                emit controlsChanged();
                present(page, run);
                if (isNewest) {
                    emit restored(page);
                }
            });
        }
    };
    m_link.request(Channel::AuditRun, Urgency::Immediate, work);
}

void AuditFlow::present(Page page, const AuditRunPtr& run) {
    m_states.at(page).run = run;
    emit changed();
}

} // namespace headway
