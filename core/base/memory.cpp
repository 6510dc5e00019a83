#include "core/base/memory.h"

#include "core/base/error.h"
#include "core/base/format.h"
#include "core/base/memory_limits.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cmath>
#include <fstream>
#include <limits>
#include <optional>
#include <string>

#include <unistd.h>

#if defined(__GLIBC__)
#include <malloc.h>
#endif

namespace headway {
namespace {

constexpr std::int64_t kilobyte = 1024;
constexpr std::int64_t unlimited = std::numeric_limits<std::int64_t>::max();

/// The number after the word `key`, or with no key the file's first word if it is a number.
std::optional<std::int64_t> numberIn(const Path& file, const std::string& key = "") {
    std::ifstream in(file);
    std::string word;
    while (word != key && in >> word) {
    }
    std::int64_t number = 0;
    return in >> number ? std::optional(number) : std::nullopt;
}

/// What one version of control groups calls things.
struct GroupFiles {
    const char* mount;
    /// What comes before the group's path in its line of proc/self/cgroup.
    const char* mark;
    const char* limit;
    /// In memory.stat, the two kinds of use that cannot be dropped as cached files can.
    const char* anonymous;
    const char* shared;
};

/// A scheduler such as Slurm sets its limit on a group above the process's own.
std::int64_t leftInGroups(const Path& root, const GroupFiles& files) {
    Path group;
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string line; std::getline(groups, line);) {
        if (line.find(files.mark) != std::string::npos) {
            group = Path(line.substr(line.find(files.mark) + std::string_view(files.mark).size()))
                        .relative_path();
        }
    }
    std::int64_t left = unlimited;
    for (;; group = group.parent_path()) {
        const Path folder = root / files.mount / group;
        if (const auto limit = numberIn(folder / files.limit)) {
            const Path use = folder / "memory.stat";
            left = std::min(left, *limit - numberIn(use, files.anonymous).value_or(0) -
                                      numberIn(use, files.shared).value_or(0));
        }
        if (group.empty()) {
            return left;
        }
    }
}

std::int64_t leftOfAddressSpace(const Path& root) {
    // The line begins "Max address space".
    const auto limit = numberIn(root / "proc/self/limits", "space");
    return limit ? *limit - numberIn(root / "proc/self/status", "VmSize:").value_or(0) * kilobyte
                 : unlimited;
}

std::atomic<std::int64_t> budget = 0;

} // namespace

std::int64_t parseByteSize(const std::string& text, const std::string& what) {
    const std::string lower = asciiLower(trimmed(text));
    double number = 0;
    const auto [end, fault] = std::from_chars(lower.data(), lower.data() + lower.size(), number);
    const std::string_view unit = trimmed(std::string_view(lower).substr(end - lower.data()));
    const std::size_t power =
        unit.empty() ? std::string_view::npos : std::string_view("kmgt").find(unit[0]);
    const std::string_view rest = unit.substr(unit.empty() ? 0 : 1);
    if (fault != std::errc() || !std::isfinite(number) || number < 0 ||
        power == std::string_view::npos || (!rest.empty() && rest != "b" && rest != "ib")) {
        throw InputError(concat(what, " is \"", text, "\", which is not a size."),
                         "Give a number and its unit, such as 24GB or 512MiB.");
    }
    const double scale = std::pow(rest == "ib" ? 1024 : 1000, static_cast<double>(power) + 1);
    return static_cast<std::int64_t>(std::min(number * scale, 0x1p62));
}

std::int64_t memoryLeftUnder(const Path& root) {
    const std::int64_t physical = std::int64_t{::sysconf(_SC_PHYS_PAGES)} * ::sysconf(_SC_PAGESIZE);
    const std::int64_t least = std::min({
        numberIn(root / "proc/meminfo", "MemAvailable:").value_or(physical / kilobyte) * kilobyte,
        leftInGroups(root, {"sys/fs/cgroup", "0::", "memory.max", "anon", "shmem"}),
        leftInGroups(root, {"sys/fs/cgroup/memory", ":memory:", "memory.limit_in_bytes",
                            "total_rss", "total_shmem"}),
        leftOfAddressSpace(root),
    });
    return std::max<std::int64_t>(least, 0);
}

std::int64_t residentMemory() {
    return numberIn("/proc/self/status", "VmRSS:").value_or(0) * kilobyte;
}

std::int64_t availableMemory() {
    const auto given = environment(freeMemoryVariable);
    const std::int64_t free =
        given ? parseByteSize(*given, freeMemoryVariable) : memoryLeftUnder("/");
    return budget > 0 ? std::clamp<std::int64_t>(budget - residentMemory(), 0, free) : free;
}

void setMemoryBudget(std::int64_t bytes) {
    budget = bytes;
}

std::int64_t memoryBudget() {
    return budget;
}

void returnFreedMemory() {
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

} // namespace headway
