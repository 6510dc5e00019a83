#include "app/cli/command.h"

#include "app/cli/common_flags.h"
#include "sessions/exporting.h"

namespace headway::cli {

Report exportVectorsCommand(Context& context) {
    context.openSession(IfMissing::Refuse);
    const ProbeRunPtr run = context.workbench.requireProbeRun();
    const Options& options = context.options;
    const Steering steering = context.steering();
    const auto heads = exportVectors(context.workbench, *run, context.model(), steering,
                                     options.seed, options.out, context.progress());
    return {
        {{"out", options.out},
         {"run", run->id},
         {"alpha", steering.alpha},
         {"heads", namesOf(heads)}},
        concat("Wrote the shift (", describe(steering, run->result), ") to ", options.out, "\n")};
}

void addVectorCommands(CommandLine& line) {
    Options& options = line.options();
    addOut(line.add("export vectors", "The steering shift of every head", exportVectorsCommand,
                    Uses::Session | Uses::Model | Uses::Steers),
           options, "The .safetensors file");
}

} // namespace headway::cli
