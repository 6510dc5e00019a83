#pragma once

#include "app/cli/command_line.h"

namespace headway::cli {

Invocation parseArguments(int argc, char** argv);

} // namespace headway::cli
