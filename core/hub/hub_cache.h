#pragma once

#include "core/base/files.h"

#include <optional>
#include <string>
#include <vector>

namespace headway {

bool isFile(const Path& path);

/// One repository in the cache that is shared with Python's client:
///
///     models--{owner}--{name}/refs/{revision}              holds a commit
///                             blobs/{etag}
///                             snapshots/{commit}/{file}    a link to a blob
///                             .no_exist/{commit}/{file}    the commit has no such file
///     .locks/models--{owner}--{name}/{etag}.lock
class CachedRepository {
public:
    explicit CachedRepository(const std::string& name);

    Path snapshot(const std::string& commit) const { return m_folder / "snapshots" / commit; }
    Path blob(const std::string& etag) const { return m_folder / "blobs" / etag; }
    Path lock(const std::string& etag) const;

    /// The commit that a revision was last seen at, if its config.json is here.
    std::optional<std::string> commitOf(const std::string& revision) const;
    void rememberCommit(const std::string& revision, const std::string& commit) const;

    void link(const std::string& commit, const std::string& file, const std::string& etag) const;

    bool isKnownAbsent(const std::string& commit, const std::string& file) const;
    /// A mirror's plain 404 may mean only that the mirror lacks the file. Unless the absence is
    /// `certain`, its mark holds for this endpoint alone, and Python's client does not see it.
    void rememberAbsent(const std::string& commit, const std::string& file, bool certain) const;

private:
    Path absenceMark(const std::string& commit, const std::string& file, bool certain) const;

    Path m_folder;
};

/// The names of the models in the cache, sorted.
std::vector<std::string> cachedRepositories();

} // namespace headway
