#pragma once

#include <string>
#include <vector>

namespace headway::cli {

struct ChildOutcome {
    int startError = 0; ///< The errno of a program that could not be started.
    int status = 0;     ///< As waitpid gives it.
    std::string output;
};

/// Runs a program, with no shell between, and collects its standard output. A name without a slash
/// is looked for in PATH.
ChildOutcome runChild(std::vector<std::string> arguments);

/// As exec and main take them, with a null at the end.
std::vector<char*> argumentPointers(std::vector<std::string>& arguments);

} // namespace headway::cli
