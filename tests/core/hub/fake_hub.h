#pragma once

#include "core/base/progress.h"
#include "tests/core/hub/loopback_server.h"
#include "tests/support/paths.h"

namespace headway::test {

/// A hub with one model, "lab/tiny", whose weights lie on a second server as the real ones do.
/// While it lives, every endpoint and cache of the process points at it. Change its members only
/// between requests.
class FakeHub {
public:
    FakeHub();

    void set(const char* variable, const std::optional<std::string>& value);
    Path repositoryFolder() const { return scratch / "hub/models--lab--tiny"; }
    Path weightsBlob() const { return repositoryFolder() / "blobs" / sha256Of(weights); }
    Path partialWeights() const { return weightsBlob().string() + ".incomplete"; }

    ScratchFolder scratch;
    std::string commit = std::string(40, 'a');
    std::string weights;
    std::map<std::string, std::string> files;
    /// Serves files itself, and answers a plain 404 for what it lacks.
    bool isMirror = false;
    bool isDown = false;

    std::vector<std::string> warnings;
    Progress progress{{}, [this](const std::string& message) { warnings.push_back(message); }};

    LoopbackServer store;
    LoopbackServer server;

private:
    Reply answer(const Request& request) const;

    std::map<std::string, std::unique_ptr<ScopedVariable>> m_variables;
};

} // namespace headway::test
