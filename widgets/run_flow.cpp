#include "widgets/run_flow.h"

#include "core/base/format.h"
#include "core/data/messages.h"
#include "sessions/runs/run_kinds.h"
#include "sessions/store/run_labels.h"
#include "sessions/store/runs.h"
#include "widgets/machine_settings.h"
#include "widgets/qt_text.h"
#include "widgets/session_flow.h"

namespace headway {

using Post = WorkerLink::Post;

RunFlow::RunFlow(WorkerLink& link, Selection& selection, QObject* parent)
    : QObject(parent), m_link(link), m_selection(selection) {
    connect(&selection, &Selection::loaded, this, &RunFlow::fetch);
    connect(&link, &WorkerLink::started, this, [this](Channel channel) {
        if (channel == Channel::Session) {
            m_link.cancel(Channel::Repeat);
            m_link.cancel(Channel::RunDetail);
        }
    });
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        static const std::set recording{Channel::Probe,    Channel::Answer,     Channel::Embed,
                                        Channel::Evaluate, Channel::Train,      Channel::TrainRun,
                                        Channel::Bias,     Channel::Baseline,   Channel::Audit,
                                        Channel::Import,   Channel::Downstream, Channel::Repeat,
                                        Channel::HeadMap};
        if (recording.contains(channel)) {
            fetch();
        }
    });
}

void RunFlow::fetch() {
    const auto work = [this](Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        Database& database = workbench.database();
        post([this, runs = listRuns(database), parts = partsOfAudits(database)] {
            // Plain assignment would keep the room of a larger session.
            m_runs = std::vector(runs);
            m_parts = parts;
            emit listed();
        });
    };
    m_link.request(Channel::Runs, Urgency::Immediate, work);
}

void RunFlow::inspect(const std::vector<RunId>& ids) {
    // The runs on show may not be those of the file that is being opened.
    if (ids.empty() || m_link.busy(Channel::Session)) {
        m_link.cancel(Channel::RunDetail);
        return;
    }
    const auto work = [this, ids](Workbench& workbench, const Progress& /*progress*/,
                                  const Post& post) {
        QStringList commands;
        for (const RunId id : ids) {
            commands.append(
                qt(commandLineOf(workbench.session(), requireListedRun(workbench.database(), id))));
        }
        post([this, commands, comparison = compareRuns(workbench.database(), ids)] {
            emit inspected(comparison, commands);
        });
    };
    m_link.request(Channel::RunDetail, Urgency::Immediate, work);
}

void RunFlow::rename(RunId id, const std::string& name) {
    write([id, name](Database& database) { nameRun(database, id, name); });
}

void RunFlow::annotate(RunId id, const std::string& note) {
    write([id, note](Database& database) { annotateRun(database, id, note); });
}

void RunFlow::write(const std::function<void(Database&)>& change) {
    m_link.writeUnlessSwitching([change](Workbench& workbench) { change(workbench.database()); });
    fetch();
}

void RunFlow::repeat(const RunRecord& run) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    const MachineSettings machine = machineSettings();
    Relocation here{.device = machine.device, .threads = machine.threads};
    if (m_selection.probes() && m_selection.probes()->request.model.name == run.model) {
        here.model = m_selection.probedModel().name;
    }
    const auto work = [this, id = run.id, here](Workbench& workbench, const Progress& progress,
                                                const Post& post) {
        post([this, id, again = repeatRun(workbench, id, here, progress)] {
            emit repeated(id, again);
            emit done(tr("Run %1 repeats run %2.").arg(again).arg(id));
        });
    };
    m_link.request(Channel::Repeat, Urgency::Background, work);
}

void RunFlow::planDeletion(const std::vector<RunId>& ids) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    const auto work = [this, ids](Workbench& workbench, const Progress& /*progress*/,
                                  const Post& post) {
        post([this, plan = headway::planDeletion(workbench.database(), ids)] {
            emit deletionPlanned(plan);
        });
    };
    m_link.request(Channel::RunEdit, Urgency::Immediate, work);
}

void RunFlow::remove(const std::vector<RunId>& ids, SessionFlow& session) {
    if (m_link.busy(Channel::Session)) {
        return;
    }
    const auto work = [this, ids](Workbench& workbench, const Progress& /*progress*/,
                                  const Post& post) {
        post([this, count = std::ssize(ids), bytes = deleteRuns(workbench.database(), ids)] {
            emit done(tr("Deleted %1, which freed %2.")
                          .arg(qt(counted(count, "run")), qt(byteSize(bytes))));
        });
    };
    // In the background, so that it never runs inside a job that reads those runs.
    m_link.request(Channel::RunEdit, Urgency::Background, work);
    session.open(m_selection.file());
}

} // namespace headway
