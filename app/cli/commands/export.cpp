#include "app/cli/command.h"

#include "app/cli/window_program.h"
#include "core/base/format.h"
#include "sessions/exporting.h"

namespace headway::cli {
namespace {

ProbeRunPtr runToExport(Context& context) {
    context.openSession(IfMissing::Refuse);
    return context.workbench.requireProbeRun();
}

} // namespace

Report exportProbesCommand(Context& context) {
    const ProbeRunPtr run = runToExport(context);
    const std::string& out = context.options.out;
    exportProbes(context.workbench, *run, context.model(), out, context.progress());
    return {{{"out", out}, {"run", run->id}, {"rows", run->split.size()}},
            concat("Wrote the activations of ", run->split.size(), " rows to ", out, "\n")};
}

Report exportVectorsCommand(Context& context) {
    const ProbeRunPtr run = runToExport(context);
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

Report exportFigureCommand(Context& context) {
    const ProbeRunPtr run = runToExport(context);
    const Options& options = context.options;
    requireNotTheSession(context.workbench, options.out);
    std::vector<std::string> flags;
    if (options.heads) {
        flags.push_back("--heads=" + *options.heads);
    }
    if (!options.head.empty()) {
        flags.push_back("--head=" + options.head);
    }
    if (!options.axes.empty()) {
        flags.push_back("--axes=" + options.axes);
    }
    if (options.sorted) {
        flags.emplace_back("--sorted");
    }
    drawFigures(context.workbench.session().path(), {{options.figure, options.out}}, flags);
    return {{{"out", options.out}, {"run", run->id}},
            concat("Wrote the ", options.figure, " to ", options.out, "\n")};
}

} // namespace headway::cli
