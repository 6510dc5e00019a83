#pragma once

#include "core/base/progress.h"
#include "sessions/results.h"
#include "sessions/store/session_file.h"

#include <functional>
#include <memory>

namespace headway {

struct EncoderModel;
struct LanguageModel;
class SideBySide;

/// What a job works with: one session file, and the model and results kept warm between jobs. The
/// jobs themselves are functions that take it: see probing.h, generating.h and exporting.h.
///
/// It belongs to one thread. A job may be re-entered at any Progress::step by a more urgent one, so
/// jobs keep the shared pointers that they are given and never assume that a cache is unchanged.
class Workbench {
public:
    /// Starts with a session in memory.
    Workbench();
    ~Workbench();

    /// Must not be called while another job is under way. A failure changes nothing.
    void open(const Path& file, IfMissing ifMissing);
    /// Goes back to an empty session in memory, under the same rule.
    void close();
    /// Copies the session, and carries on in the copy.
    void saveAs(const Path& file);

    const SessionFile& session() const { return m_session; }
    Database& database() const { return m_session.database(); }

    /// Loads the model unless it is the one used last.
    std::shared_ptr<const LanguageModel> model(const ModelChoice& choice, const Progress& progress);
    /// Loads the encoder unless it is among the last three used, which the window shows together.
    std::shared_ptr<const EncoderModel> encoder(const ModelChoice& choice,
                                                const Progress& progress);
    /// Forgets a loaded folder, whose files may have changed since.
    void forgetFolderModel();

    ProbeRunPtr probeRun(RunId id);
    /// Null if the session has no finished probe run.
    ProbeRunPtr latestProbeRun();
    /// Throws InputError instead.
    ProbeRunPtr requireProbeRun();

    /// The directions used last, which a read-only session has no other place for.
    struct KeptDirections {
        RunId run = 0;
        DirectionKind kind = DirectionKind::MassMean;
        std::uint64_t seed = 0;
        Directions directions;
    };
    KeptDirections& keptDirections() { return m_directions; }

    /// The last generator, whose baseline the next request may reuse. Taking it leaves none behind.
    std::unique_ptr<SideBySide> takeGenerator();
    void keepGenerator(std::unique_ptr<SideBySide> generator);

private:
    void use(SessionFile session);

    SessionFile m_session;
    std::shared_ptr<const LanguageModel> m_model;
    ModelChoice m_askedFor;
    /// With what was asked for; the one used last comes last.
    std::vector<std::pair<ModelChoice, std::shared_ptr<const EncoderModel>>> m_encoders;
    ProbeRunPtr m_probeRun;
    KeptDirections m_directions;
    std::unique_ptr<SideBySide> m_generator;
};

} // namespace headway
