#pragma once

#include "app/cli/options.h"

namespace headway::cli {

struct Context;
struct Report;

struct Invocation {
    /// Null if there is nothing more to do, as after --help or a usage error.
    Report (*command)(Context&) = nullptr;
    Options options;
    int exitStatus = 0;
};

Invocation parseArguments(int argc, char** argv);

} // namespace headway::cli
