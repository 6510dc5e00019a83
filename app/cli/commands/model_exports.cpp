#include "app/cli/command.h"

namespace headway::cli {

void addModelExportCommands(CommandLine& /*line*/) {}

} // namespace headway::cli
