#include "widgets/session_flow.h"

#include "core/base/format.h"
#include "sessions/concept_controls.h"
#include "sessions/exporting.h"
#include "sessions/probing.h"
#include "sessions/store/activations.h"
#include "sessions/store/runs.h"
#include "sessions/store/twins.h"
#include "sessions/transcript.h"
#include "sessions/vector_export.h"
#include "widgets/qt_text.h"

#include <QDateTime>
#include <QStandardPaths>

namespace headway {

namespace embedded {
std::string_view exampleSession();
} // namespace embedded

namespace {

using Post = WorkerLink::Post;

Path unusedName(const std::string& stem) {
    const std::string dated =
        stem + QDateTime::currentDateTime().toString(" yyyy-MM-dd HH.mm").toStdString();
    Path file = SessionFlow::unnamedFolder() / (dated + ".headway");
    for (int copy = 2; std::filesystem::exists(file); ++copy) {
        file.replace_filename(concat(dated, " (", copy, ").headway"));
    }
    return file;
}

} // namespace

SessionFlow::SessionFlow(WorkerLink& link, Selection& selection)
    : m_link(link), m_selection(selection) {
    m_rememberTimer.setSingleShot(true);
    m_rememberTimer.setInterval(500);
    // A commit takes as long as several tokens, so it waits until they are written.
    connect(&m_rememberTimer, &QTimer::timeout, this,
            [this] { m_link.busy(Channel::Answer) ? rememberSoon() : rememberNow(); });
    connect(&selection, &Selection::edited, this, &SessionFlow::rememberSoon);
    connect(&link, &WorkerLink::ended, this, [this](Channel channel) {
        if (channel == Channel::Answer || channel == Channel::Evaluate ||
            channel == Channel::HeadMap || channel == Channel::Repeat) {
            rememberSoon();
        }
    });
}

SessionFlow::~SessionFlow() {
    if (m_rememberTimer.isActive()) {
        rememberNow();
    }
}

Path SessionFlow::unnamedFolder() {
    return Path(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)
                    .toStdString()) /
           "headway" / "sessions";
}

void SessionFlow::startNew() {
    switchSession([](Workbench& workbench) { workbench.close(); });
}

void SessionFlow::open(const Path& file) {
    switchSession([file](Workbench& workbench) { workbench.open(file, IfMissing::Refuse); });
}

void SessionFlow::openExample() {
    openCopy("Example", embedded::exampleSession());
}

void SessionFlow::openCopy(const std::string& stem, std::string_view content) {
    switchSession([stem, content](Workbench& workbench) {
        const Path file = unusedName(stem);
        writeFile(file, content);
        workbench.open(file, IfMissing::Refuse);
        // Earlier copies that were only looked at.
        removeTwins(workbench.session());
    });
}

void SessionFlow::switchSession(const std::function<void(Workbench&)>& change) {
    // Replacing a switch could drop its result, and leave the window and the worker on two files.
    if (m_link.busy(Channel::Session)) {
        return;
    }
    for (const Channel channel :
         {Channel::Probe, Channel::Prepare, Channel::Answer, Channel::Show, Channel::Evaluate,
          Channel::Overrule, Channel::Concepts, Channel::Import, Channel::HeadMap,
          Channel::HeadMapRun, Channel::HeadDetail}) {
        m_link.cancel(channel);
    }
    if (m_rememberTimer.isActive()) {
        rememberNow();
    }
    const auto work = [this, change](Workbench& workbench, const Progress& /*progress*/,
                                     const Post& post) {
        const Path previous = workbench.session().path();
        change(workbench);
        try {
            post([this, snapshot = withSettledConcepts(workbench, takeSnapshot(workbench))] {
                m_link.cancel(Channel::Answer);
                m_rememberTimer.stop();
                m_selection.load(snapshot);
            });
        } catch (...) {
            // The window still shows the previous session, so the workbench must hold it too.
            workbench.close();
            if (!previous.empty()) {
                workbench.open(previous, IfMissing::Refuse);
            }
            throw;
        }
    };
    m_link.request(Channel::Session, Urgency::Background, work);
}

void SessionFlow::saveAs(const Path& file) {
    rememberNow();
    const auto work = [this, file](Workbench& workbench, const Progress& progress,
                                   const Post& post) {
        progress.step({"Saving the session"});
        const Path previous = workbench.session().path();
        workbench.saveAs(file);
        const Path saved = workbench.session().path();
        // A session that the user never named moves, and leaves no large twin behind.
        if (previous != saved && previous.parent_path() == unnamedFolder()) {
            std::error_code stays;
            std::filesystem::remove(previous, stays);
        }
        post([this, saved] {
            m_selection.setFile(saved);
            emit done(tr("Saved as %1").arg(qt(saved)));
        });
    };
    m_link.request(Channel::SaveAs, Urgency::Immediate, work);
}

void SessionFlow::exportVectors(const Path& file) {
    const auto work = [this, file, run = m_selection.probes(), model = m_selection.probedModel(),
                       view = m_selection.view()](Workbench& workbench, const Progress& progress,
                                                  const Post& post) {
        headway::exportVectors(workbench, *run, model, view.steering, view.decoding.seed, file,
                               progress);
        post([this, file, snippet = writeSnippetBeside(file).filename()] {
            emit done(tr("Exported %1, with %2 to apply it").arg(qt(file), qt(snippet)));
        });
    };
    m_link.request(Channel::Export, Urgency::Interactive, work);
}

void SessionFlow::dropCachedActivations() {
    m_link.write([](Workbench& workbench) { dropActivations(workbench.database()); });
    emit done(tr("Cached activations are dropped. All results stay."));
}

void SessionFlow::ensureFile(Workbench& workbench, const Post& post) {
    if (workbench.session().path().empty()) {
        workbench.saveAs(unusedName("Session"));
    }
    post([this, file = workbench.session().path()] {
        if (file != m_selection.file()) {
            m_selection.setFile(file);
        }
    });
}

void SessionFlow::probe(const ProbeRequest& request) {
    const auto work = [this, request](Workbench& workbench, const Progress& progress,
                                      const Post& post) {
        ensureFile(workbench, post);
        const ProbeRunPtr run = headway::probe(workbench, request, progress);
        post([this, run, file = workbench.session().path()] {
            ViewState view = m_selection.view();
            handOverControls(view.steering, m_selection.probes().get(), *run);
            view.startOn(*run);
            startConversation(view, *run);
            present({file, false, view, run});
        });
    };
    m_link.request(Channel::Probe, Urgency::Background, work);
    if (m_link.busy(Channel::Evaluate)) {
        emit done(tr("Probing starts when the evaluation has ended."));
    }
}

void SessionFlow::showRun(RunId id) {
    const auto work = [this, id, view = m_selection.view()](
                          Workbench& workbench, const Progress& /*progress*/, const Post& post) {
        const auto show = [&](RunId run) {
            post([this,
                  snapshot = withSettledConcepts(workbench, snapshotOfRun(workbench, view, run))] {
                present(snapshot);
            });
        };
        Database& database = workbench.database();
        if (findRun(database, id).value_or(RunRecord()).kind != RunKind::Vector) {
            show(id);
            return;
        }
        // A vector has nothing to look at, so it is switched on under a heatmap of its model.
        const ConceptRecord vector = loadConcept(database, id);
        const RunId probed = probeRunFor(database, vector, view.probeRun);
        if (probed != view.probeRun) {
            show(probed);
        }
        post([this, vector, probed] {
            m_selection.edit([&](ViewState& state) { switchOn(state.steering, vector, probed); });
            emit done(tr("%1 is switched on among the concepts.").arg(qt(vector.name)));
        });
    };
    m_link.request(Channel::Show, Urgency::Immediate, work);
}

void SessionFlow::present(const Snapshot& snapshot) {
    m_link.cancel(Channel::Prepare);
    m_link.cancel(Channel::Answer);
    m_selection.load(snapshot);
    rememberNow();
}

void SessionFlow::rememberSoon() {
    m_rememberTimer.start();
}

void SessionFlow::rememberNow() {
    m_rememberTimer.stop();
    m_link.writeUnlessSwitching(
        [view = m_selection.view()](Workbench& workbench) { rememberView(workbench, view); });
}

} // namespace headway
