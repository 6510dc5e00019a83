#include "sessions/workbench.h"

#include "core/base/error.h"
#include "core/model/encoder_model.h"
#include "core/steer/side_by_side.h"
#include "sessions/store/probes.h"
#include "sessions/store/runs.h"

#include <algorithm>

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

std::shared_ptr<const EncoderModel> Workbench::encoder(const ModelChoice& choice,
                                                       const Progress& progress) {
    constexpr std::size_t kept = 3;
    useThreads(choice.compute.threads);
    const auto found = std::find_if(m_encoders.begin(), m_encoders.end(), [&](const auto& entry) {
        return sameWeights(choice, entry.first) || sameWeights(choice, entry.second->choice);
    });
    if (found != m_encoders.end()) {
        std::rotate(found, found + 1, m_encoders.end());
        return m_encoders.back().second;
    }
    EncoderModelPtr loaded = loadEncoder(choice, progress);
    m_encoders.emplace_back(choice, loaded);
    if (m_encoders.size() > kept) {
        m_encoders.erase(m_encoders.begin());
    }
    return loaded;
}

void Workbench::forgetFolderModel() {
    std::erase_if(m_encoders,
                  [](const auto& entry) { return entry.second->choice.revision.empty(); });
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
