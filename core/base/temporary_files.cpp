#include "core/base/temporary_files.h"

#include "core/base/format.h"
#include "core/base/processes.h"

#include <charconv>

#include <unistd.h>

namespace headway {
namespace fs = std::filesystem;

namespace {

/// As many whole characters as leave room, in a file's name, for the prefix and SQLite's suffix.
std::string endOf(const std::string& name) {
    constexpr std::size_t longest = 200;
    std::size_t start = name.size() > longest ? name.size() - longest : 0;
    while (start < name.size() && !startsCharacter(name[start])) {
        ++start;
    }
    return name.substr(start);
}

void removeAbandoned(const Path& folder, const std::string& prefix) {
    std::error_code unlisted;
    for (fs::directory_iterator entry(folder, unlisted), end; !unlisted && entry != end;
         entry.increment(unlisted)) {
        const std::string name = entry->path().filename().string();
        if (!name.starts_with(prefix)) {
            continue;
        }
        int writer = 0;
        std::from_chars(name.data() + prefix.size(), name.data() + name.size(), writer);
        if (processHasEnded(writer)) {
            std::error_code stays;
            fs::remove(entry->path(), stays);
        }
    }
}

} // namespace

Path claimTemporaryFile(const Path& folder, const std::string& name) {
    const std::string prefix = concat(".headway-", machineTag(), "-");
    removeAbandoned(folder, prefix);
    Path file = folder / concat(prefix, ::getpid(), "-", endOf(name));
    // An earlier process may have had this number.
    std::error_code absent;
    fs::remove(file, absent);
    return file;
}

} // namespace headway
