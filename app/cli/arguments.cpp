#include "app/cli/arguments.h"

#include "app/cli/command.h"

namespace headway::cli {

// Each is in a file of commands/, and is written as command_line.h says.
void addSessionCommands(CommandLine& line);
void addDemoCommand(CommandLine& line);
void addProbeCommand(CommandLine& line);
void addGenerateCommand(CommandLine& line);
void addEvaluationCommands(CommandLine& line);
void addBiasCommands(CommandLine& line);
void addDownstreamCommands(CommandLine& line);
void addMabelCommands(CommandLine& line);
void addBaselineCommands(CommandLine& line);
void addAuditCommands(CommandLine& line);
void addModelCommands(CommandLine& line);
void addDataCommands(CommandLine& line);
void addExportCommands(CommandLine& line);
void addVectorCommands(CommandLine& line);
void addModelExportCommands(CommandLine& line);
void addEmbeddingCommands(CommandLine& line);

Invocation parseArguments(int argc, char** argv) {
    CommandLine line(openCommand);
    // In the order of the help.
    addSessionCommands(line);
    addDemoCommand(line);
    addProbeCommand(line);
    addGenerateCommand(line);
    addEvaluationCommands(line);
    addBiasCommands(line);
    addDownstreamCommands(line);
    addMabelCommands(line);
    addBaselineCommands(line);
    addAuditCommands(line);
    addModelCommands(line);
    addDataCommands(line);
    addExportCommands(line);
    addVectorCommands(line);
    addModelExportCommands(line);
    addEmbeddingCommands(line);
    return line.parse(argc, argv);
}

} // namespace headway::cli
