#pragma once

#include "core/base/progress.h"

#include <cstdint>
#include <string>

namespace headway {

/// What the hub says of one file at one revision.
struct RemoteFile {
    enum class Presence {
        Present,
        Absent,    ///< The hub said that the commit has no such file.
        NotServed, ///< A plain 404, as mirrors give for a missing file or model alike.
    };

    std::string repository;
    std::string file;
    Presence presence = Presence::Present;
    /// These three are known if the file is present.
    std::string commit;
    std::string etag;
    std::int64_t size = -1;
};

enum class Patience {
    Full,
    Brief, ///< The cache can answer instead, so a slow or busy hub is not worth waiting for.
};

/// Throws InputError for an unknown or gated model or revision, and NetworkError if the hub cannot
/// be reached or HF_HUB_OFFLINE forbids asking it.
RemoteFile lookUp(const std::string& repository, const std::string& revision,
                  const std::string& file, Patience patience, const Progress& progress);

/// Puts a present file into its commit's snapshot.
void fetchIntoCache(const RemoteFile& remote, const Progress& progress);

[[noreturn]] void refuseUnknownModel(const std::string& repository);

} // namespace headway
