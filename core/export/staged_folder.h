#pragma once

#include "core/base/json.h"

namespace headway {

/// Throws InputError if writing to `place` would change the hub's cache, through links too.
void requireOutsideHubCache(const Path& place);

/// A hidden folder in which an export is written and checked before it takes its place. Until
/// commit(), the target is untouched, and the destructor removes all that was written.
class StagedFolder {
public:
    /// The file that marks a folder as an export, and lists its other files.
    static constexpr const char* recordName = "steering.json";

    /// Throws InputError unless `target` is new, empty, or an export that is as it was written and
    /// holds none of the files in `sources`.
    StagedFolder(const Path& target, const std::vector<Path>& sources);
    ~StagedFolder();
    StagedFolder(const StagedFolder&) = delete;
    StagedFolder& operator=(const StagedFolder&) = delete;

    const Path& path() const { return m_staging; }
    /// Throws Error unless the disk can take so many more bytes.
    void requireSpace(std::int64_t bytes) const;
    /// Writes the record, with the list of files added, and puts everything in place.
    void commit(Json record);

private:
    /// What the target holds, all of which may be replaced.
    std::vector<Path> replaceableFiles() const;

    Path m_target;
    Path m_staging;
};

} // namespace headway
