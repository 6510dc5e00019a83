#include "core/base/processes.h"

#include "core/base/fingerprint.h"
#include "core/base/format.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <ctime>
#include <fstream>
#include <sstream>

#include <unistd.h>

namespace headway {
namespace {

using Seconds = std::chrono::duration<double>;

/// Covers times that were rounded down to a second, and small corrections of the clock.
constexpr Seconds clockSlack{5};

struct ProcessState {
    char letter = 0;
    Seconds age{};
};

/// Empty where /proc is absent or hides the process.
std::optional<ProcessState> stateOf(int process) {
    constexpr int fieldsBeforeStart = 18;
    std::string line;
    std::getline(std::ifstream(concat("/proc/", process, "/stat")), line, '\0');
    // The program's name, in brackets, may hold any character.
    std::istringstream fields(line.substr(line.rfind(')') + 1));
    ProcessState state;
    fields >> state.letter;
    std::string skipped;
    for (int field = 0; field < fieldsBeforeStart; ++field) {
        fields >> skipped;
    }
    double ticks = 0;
    timespec sinceBoot{};
    if (!(fields >> ticks) || ::clock_gettime(CLOCK_BOOTTIME, &sinceBoot) != 0) {
        return std::nullopt;
    }
    state.age = Seconds(static_cast<double>(sinceBoot.tv_sec) -
                        ticks / static_cast<double>(::sysconf(_SC_CLK_TCK)));
    return state;
}

} // namespace

std::string hostName() {
    std::array<char, 256> name{};
    ::gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::string machineTag() {
    std::error_code unknown;
    const auto numbers = std::filesystem::read_symlink("/proc/self/ns/pid", unknown);
    return Fingerprint().add(hostName()).add(numbers.string()).hex().substr(0, 8);
}

bool processHasEnded(int process, std::optional<std::chrono::system_clock::time_point> ranAt) {
    if (process <= 0) {
        return false;
    }
    const std::optional<ProcessState> state = stateOf(process);
    if (!state) {
        return ::kill(process, 0) != 0 && errno == ESRCH;
    }
    return state->letter == 'Z' || state->letter == 'X' ||
           (ranAt && state->age + clockSlack < std::chrono::system_clock::now() - *ranAt);
}

bool isOpenSomewhere(const std::filesystem::path& file) {
    namespace fs = std::filesystem;
    const fs::path wanted = fs::canonical(file);
    for (const auto& process : fs::directory_iterator("/proc")) {
        // Processes and their files come and go meanwhile.
        std::error_code gone;
        for (fs::directory_iterator open(process.path() / "fd", gone), end; !gone && open != end;
             open.increment(gone)) {
            if (std::error_code closed; fs::read_symlink(open->path(), closed) == wanted) {
                return true;
            }
        }
    }
    return false;
}

} // namespace headway
