// Preloaded into a program by faults.py. It counts the calls that change files in the working
// folder, and has the process signal itself at the moment that the environment names.
//
// FAULT_KILL_AT_CALL=N    SIGKILL just before the Nth such call, from 1
// FAULT_KILL_AT_COMMIT=N  SIGKILL just before SQLite deletes its Nth journal, which commits
// FAULT_KILL_AFTER_US=N   SIGKILL so many microseconds after the first call
// FAULT_STOP_AT_CALL=N    SIGSTOP just before the Nth call
// FAULT_STOP_AT_SLEEP=1   SIGSTOP when it first sleeps, as SQLite does to wait for a lock
// FAULT_LOG=FILE          on exit, write "CALLS COMMITS MICROSECONDS" there

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <string_view>

#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

namespace {

using Clock = std::chrono::steady_clock;

std::atomic<long> calls;
std::atomic<long> commits;
std::atomic<Clock::time_point> firstCall;
std::atomic<Clock::time_point> lastCall;

long setting(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? std::strtol(value, nullptr, 10) : 0;
}

void killAfter(long microseconds) {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGKILL;
    const itimerspec delay{{}, {microseconds / 1'000'000, microseconds % 1'000'000 * 1000}};
    timer_t timer{};
    if (::timer_create(CLOCK_MONOTONIC, &event, &timer) != 0 ||
        ::timer_settime(timer, 0, &delay, nullptr) != 0) {
        std::abort();
    }
}

void beforeChanging(const char* path) {
    std::array<char, 4096> folder{};
    if (*path == '/' && (::getcwd(folder.data(), folder.size()) == nullptr ||
                         !std::string_view(path).starts_with(folder.data()))) {
        return;
    }
    const long call = ++calls;
    lastCall = Clock::now();
    if (call == 1) {
        firstCall = lastCall.load();
        if (const long microseconds = setting("FAULT_KILL_AFTER_US")) {
            killAfter(microseconds);
        }
    }
    if (call == setting("FAULT_KILL_AT_CALL")) {
        std::raise(SIGKILL);
    } else if (call == setting("FAULT_STOP_AT_CALL")) {
        std::raise(SIGSTOP);
    }
}

void beforeChanging(int descriptor) {
    std::array<char, 4096> path{};
    const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
    if (::readlink(link.c_str(), path.data(), path.size() - 1) > 0 && path[0] == '/') {
        beforeChanging(path.data());
    }
}

void beforeSleeping() {
    static std::atomic<bool> slept;
    if (!slept.exchange(true) && setting("FAULT_STOP_AT_SLEEP") != 0) {
        std::raise(SIGSTOP);
    }
}

/// Calls the C library's own function.
template <typename Result, typename... Arguments>
Result passOn(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

template <typename Result, typename File, typename... Arguments>
Result change(const char* name, File file, Arguments... arguments) {
    beforeChanging(file);
    return passOn<Result>(name, file, arguments...);
}

[[gnu::destructor]] void writeLog() {
    const char* name = std::getenv("FAULT_LOG");
    if (std::FILE* log = name != nullptr ? std::fopen(name, "w") : nullptr) {
        const std::chrono::duration<double, std::micro> span = lastCall.load() - firstCall.load();
        std::fprintf(log, "%ld %ld %.0f\n", calls.load(), commits.load(), span.count());
        std::fclose(log);
    }
}

} // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t count) {
    return change<ssize_t>("write", file, bytes, count);
}

ssize_t writev(int file, const iovec* parts, int count) {
    return change<ssize_t>("writev", file, parts, count);
}

ssize_t pwrite64(int file, const void* bytes, size_t count, off64_t offset) {
    return change<ssize_t>("pwrite64", file, bytes, count, offset);
}

int ftruncate64(int file, off64_t size) noexcept {
    return change<int>("ftruncate64", file, size);
}

int fsync(int file) {
    return change<int>("fsync", file);
}

int fdatasync(int file) {
    return change<int>("fdatasync", file);
}

int rename(const char* from, const char* to) noexcept {
    return change<int>("rename", from, to);
}

int remove(const char* path) noexcept {
    return change<int>("remove", path);
}

int unlink(const char* path) noexcept {
    if (std::string_view(path).ends_with("-journal") &&
        ++commits == setting("FAULT_KILL_AT_COMMIT")) {
        std::raise(SIGKILL);
    }
    return change<int>("unlink", path);
}

int usleep(useconds_t microseconds) {
    beforeSleeping();
    return passOn<int>("usleep", microseconds);
}

int nanosleep(const timespec* duration, timespec* rest) {
    beforeSleeping();
    return passOn<int>("nanosleep", duration, rest);
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
