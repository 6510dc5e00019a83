#include "sessions/workbench.h"

#include "core/base/error.h"
#include "core/steer/side_by_side.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"

namespace headway {
namespace {

/// The thread count is no part of a loaded model.
bool sameWeights(ModelChoice a, const ModelChoice& b) {
    a.compute.threads = b.compute.threads;
    return a == b;
}

} // namespace

Workbench::Workbench() = default;
Workbench::~Workbench() = default;

void Workbench::open(const Path& file, IfMissing ifMissing) {
    SessionFile session(file, ifMissing);
    if (!session.readOnly()) {
        markInterruptedRuns(session.database());
    }
    use(std::move(session));
}

void Workbench::close() {
    use(SessionFile());
}

void Workbench::use(SessionFile session) {
    m_session = std::move(session);
    m_probeRun.reset();
    m_directions = {};
}

void Workbench::saveAs(const Path& file) {
    std::error_code different;
    if (!std::filesystem::equivalent(file, m_session.path(), different)) {
        m_session.copyTo(file);
        m_session = SessionFile(file, IfMissing::Refuse);
    }
}

std::shared_ptr<const LanguageModel> Workbench::model(const ModelChoice& choice,
                                                      const Progress& progress) {
    useThreads(choice.compute.threads);
    if (!m_model || !(sameWeights(choice, m_askedFor) || sameWeights(choice, m_model->choice))) {
        // Let go first, so that two models need not fit in memory.
        m_generator.reset();
        m_model.reset();
        m_model = loadModel(choice, progress);
        m_askedFor = choice;
    }
    return m_model;
}

void Workbench::forgetFolderModel() {
    if (m_model && m_model->choice.revision.empty()) {
        m_model.reset();
    }
}

ProbeRunPtr Workbench::probeRun(RunId id) {
    if (!m_probeRun || m_probeRun->id != id) {
        m_probeRun = std::make_shared<ProbeRun>(loadProbeRun(database(), id));
    }
    return m_probeRun;
}

ProbeRunPtr Workbench::latestProbeRun() {
    const std::optional<RunId> id = headway::latestProbeRun(database());
    return id ? probeRun(*id) : nullptr;
}

ProbeRunPtr Workbench::requireProbeRun() {
    if (ProbeRunPtr run = latestProbeRun()) {
        return run;
    }
    if (m_session.path().empty()) {
        throw InputError("This needs the results of a probe run, and no session was given.",
                         "Run `headway probe --session S`, then give the same --session here.");
    }
    throw InputError(m_session.path().string() + " has no finished probe run.",
                     "Run `headway probe` with this --session first.");
}

std::unique_ptr<SideBySide> Workbench::takeGenerator() {
    return std::move(m_generator);
}

void Workbench::keepGenerator(std::unique_ptr<SideBySide> generator) {
    m_generator = std::move(generator);
}

} // namespace headway
