#include "core/base/memory.h"

#include <algorithm>
#include <fstream>
#include <optional>
#include <string>

#include <unistd.h>

namespace headway {
namespace {

/// The number after the word `key`, or with no key the file's first word if it is a number.
std::optional<std::int64_t> numberIn(const char* file, const std::string& key = "") {
    std::ifstream in(file);
    std::string word;
    while (word != key && in >> word) {
    }
    std::int64_t number = 0;
    return in >> number ? std::optional(number) : std::nullopt;
}

} // namespace

std::int64_t availableMemory() {
    constexpr std::int64_t kilobyte = 1024;
    const std::int64_t physical = std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE);
    const std::int64_t free =
        numberIn("/proc/meminfo", "MemAvailable:").value_or(physical / kilobyte) * kilobyte;
    const std::int64_t limit = numberIn("/sys/fs/cgroup/memory.max").value_or(physical);
    return std::min(free, limit - numberIn("/sys/fs/cgroup/memory.stat", "anon").value_or(0));
}

} // namespace headway
