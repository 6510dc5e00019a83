#pragma once

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/progress.h"

namespace headway {

/// An exclusive flock(2), the kind that Python's client takes. It lives on one thread.
///
/// A job that runs inside the holder's Progress::step could never get the lock by waiting, so it
/// borrows it at once. The holder learns of that from takeBorrowed().
class FileLock {
public:
    /// Reports `waiting` for as long as another thread or program has the lock.
    FileLock(const Path& file, const Progress& progress, const ProgressStep& waiting);
    ~FileLock();
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;

    /// Whether the lock was borrowed since the last call.
    bool takeBorrowed();

private:
    std::string m_file;
    int m_descriptor = -1;
    FileLock* m_lender = nullptr;
    bool m_borrowed = false;
};

/// For any file in a download cache.
Error cacheWriteError(const Path& file, const std::string& reason);

} // namespace headway
