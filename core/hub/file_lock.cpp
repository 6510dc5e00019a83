#include "core/hub/file_lock.h"

#include "core/base/format.h"
#include "core/hub/exchange.h"

#include <cerrno>
#include <cstring>
#include <map>
#include <utility>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace headway {
namespace {

/// The innermost lock of this thread on each file.
thread_local std::map<std::string, FileLock*> held;

/// The locked descriptor, or -1 if somebody else has the lock.
int tryLock(const Path& file) {
    const int descriptor = ::open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0664);
    if (descriptor < 0) {
        throw cacheWriteError(file, std::strerror(errno));
    }
    // Any other failure means a file system without locks; there the checksum is the only guard.
    const bool taken = ::flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    // Some clients delete the file as they release it, and a deleted file excludes nobody.
    struct stat status {};
    if (taken || (::fstat(descriptor, &status) == 0 && status.st_nlink == 0)) {
        ::close(descriptor);
        return -1;
    }
    return descriptor;
}

} // namespace

FileLock::FileLock(const Path& file, const Progress& progress, const ProgressStep& waiting)
    : m_file(file.string()) {
    if (const auto holder = held.find(m_file); holder != held.end()) {
        m_lender = holder->second;
        m_lender->m_borrowed = true;
    } else {
        std::error_code code;
        std::filesystem::create_directories(file.parent_path(), code);
        if (code) {
            throw cacheWriteError(file, code.message());
        }
        while ((m_descriptor = tryLock(file)) < 0) {
            waitFor(reportInterval, progress, waiting);
        }
    }
    held[m_file] = this;
}

FileLock::~FileLock() {
    if (m_lender != nullptr) {
        held[m_file] = m_lender;
    } else {
        held.erase(m_file);
        ::close(m_descriptor);
    }
}

bool FileLock::takeBorrowed() {
    return std::exchange(m_borrowed, false);
}

Error cacheWriteError(const Path& file, const std::string& reason) {
    return {concat("Cannot write ", file.string(), ": ", reason, "."),
            "Free some space or check the folder's permissions. HF_HUB_CACHE moves the cache of "
            "models, and XDG_CACHE_HOME that of data."};
}

} // namespace headway
