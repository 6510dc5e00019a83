#include "app/cli/arguments.h"

#include "app/cli/command.h"

#include <algorithm>

namespace headway::cli {

// Each is in a file of commands/, and is written as command_line.h says.
void addSessionCommands(CommandLine& line);
void addRunCommands(CommandLine& line);
void addPresetCommands(CommandLine& line);
void addDemoCommand(CommandLine& line);
void addProbeCommand(CommandLine& line);
void addHeadCommands(CommandLine& line);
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
void addMergeCommand(CommandLine& line);
void addSubmitCommand(CommandLine& line, const std::vector<std::string>& command);

Invocation parseArguments(int argc, char** argv) {
    // What follows "submit … --" is another command line, and stays exactly as it was typed.
    char** const end = argv + argc;
    char** const submit =
        std::find_if(argv + 1, end, [](std::string_view word) { return word != "--json"; });
    char** const dashes = submit != end && std::string_view(*submit) == "submit"
                              ? std::find(submit, end, std::string_view("--"))
                              : end;
    CommandLine line(openCommand);
    // In the order of the help.
    addSessionCommands(line);
    addRunCommands(line);
    addPresetCommands(line);
    addDemoCommand(line);
    addProbeCommand(line);
    addHeadCommands(line);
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
    addMergeCommand(line);
    addSubmitCommand(line, {dashes == end ? end : dashes + 1, end});
    return line.parse(static_cast<int>(dashes - argv), argv);
}

} // namespace headway::cli
