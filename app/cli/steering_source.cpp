#include "app/cli/steering_source.h"

#include "sessions/runs/steering_commands.h"
#include "sessions/store/presets.h"
#include "sessions/store/sweeps.h"

namespace headway::cli {
namespace {

void applyPreset(Context& context, const std::string& name) {
    Options& options = context.options;
    if (options.session.empty()) {
        throw InputError("A preset is kept in a session, and none was given.",
                         "Add --session FILE.");
    }
    context.workbench.open(options.session, IfMissing::Refuse);
    SteeringPreset preset = requirePreset(context.workbench.database(), name, options.run);
    Steering& steering = preset.steering;
    options.run = preset.probeRun;
    options.heads = options.heads.value_or(headsText(steering));
    options.alpha = options.alpha.value_or(steering.alpha);
    // The further concepts keep their own directions.
    steering.direction = options.direction.value_or(steering.direction);
    options.direction = steering.direction;
    if (!options.given.contains("--positions")) {
        options.positions = steering.positions;
    }
    const std::vector<std::string> concepts = conceptTexts(steering);
    options.concepts.insert(options.concepts.begin(), concepts.begin(), concepts.end());
}

} // namespace

void addProbeRunFlag(Flags flags, Options& options) {
    flags.add("--probe-run", options.run, "The probe run to steer by (default: the latest)");
}

Command withPresetFlag(Flags flags, Command command) {
    const auto name = std::make_shared<std::string>();
    flags.add("--preset", *name, "A preset of the session; other steering flags change it");
    return [name, command = std::move(command)](Context& context) {
        if (context.options.given.contains("--preset")) {
            applyPreset(context, *name);
        }
        return command(context);
    };
}

bool namesProbeRun(const Options& options) {
    return options.given.contains("--probe-run") || options.given.contains("--preset");
}

void warnOfIdleProbeRun(const Context& context) {
    if (context.options.given.contains("--probe-run")) {
        context.progress().warn("--probe-run has no effect without --alpha or --heads.");
    }
}

void warnOfOtherPrecision(const Context& context, const ProbeRun& run) {
    const Precision probed = run.request.model.compute.precision;
    const Precision used = context.options.compute.precision;
    if (probed != used && !context.options.given.contains("--dtype")) {
        context.progress().warn(
            concat("Run ", run.id, " was probed in ", nameOf(probed), ", and this runs in ",
                   nameOf(used), ". For the window's results, add --dtype ", nameOf(probed), "."));
    }
}

ProbeRunPtr namedProbeRun(Context& context) {
    const Options& options = context.options;
    std::optional<RunId> id;
    if (namesProbeRun(options)) {
        id = options.run;
    } else if (options.tuned && options.run) {
        id = loadSweep(context.workbench.database(), *options.run)->request.setup.probeRun;
    }
    return id ? context.workbench.probeRun(*id) : nullptr;
}

ProbeRunPtr chosenProbeRun(Context& context) {
    const ProbeRunPtr named = namedProbeRun(context);
    return named ? named : context.workbench.requireProbeRun();
}

} // namespace headway::cli
