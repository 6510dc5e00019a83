#include "app/cli/child_process.h"

#include <array>
#include <cerrno>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace headway::cli {

ChildOutcome runChild(std::vector<std::string> arguments) {
    std::array<int, 2> pipe{};
    if (::pipe2(pipe.data(), O_CLOEXEC) != 0) {
        return {errno};
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, pipe[1], STDOUT_FILENO);
    pid_t child = 0;
    ChildOutcome outcome{::posix_spawnp(&child, arguments[0].c_str(), &actions, nullptr,
                                        argumentPointers(arguments).data(), environ)};
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(pipe[1]);

    std::array<char, 4096> block{};
    for (ssize_t count = 0; (count = ::read(pipe[0], block.data(), block.size())) > 0;) {
        outcome.output.append(block.data(), count);
    }
    ::close(pipe[0]);
    if (outcome.startError == 0) {
        ::waitpid(child, &outcome.status, 0);
    }
    return outcome;
}

std::vector<char*> argumentPointers(std::vector<std::string>& arguments) {
    std::vector<char*> pointers;
    pointers.reserve(arguments.size() + 1);
    for (std::string& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

} // namespace headway::cli
