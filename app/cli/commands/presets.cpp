#include "sessions/store/presets.h"

#include "app/cli/steering_source.h"
#include "core/base/shell.h"
#include "sessions/runs/steering_commands.h"

namespace headway::cli {
namespace {

std::string flagsOf(const SteeringPreset& preset) {
    CommandWords words("");
    addSteering(words, preset.probeRun, preset.steering);
    return shellLine(words.words());
}

Json jsonOf(const SteeringPreset& preset) {
    return {{"name", preset.name}, {"probe_run", preset.probeRun}, {"flags", flagsOf(preset)}};
}

Report listCommand(Context& context) {
    context.openGivenSession(IfMissing::Refuse);
    Json presets = Json::array();
    std::vector<std::vector<std::string>> rows{{"Preset", "Stands for"}};
    for (const SteeringPreset& preset : listPresets(context.workbench.database())) {
        presets.push_back(jsonOf(preset));
        rows.push_back({oneLine(preset.name), flagsOf(preset)});
    }
    return {{{"presets", presets}},
            presets.empty() ? "The session has no preset yet.\n" : alignColumns(rows)};
}

Report saveCommand(Context& context, const std::string& name) {
    context.openGivenSession(IfMissing::Refuse);
    const SteeringPreset preset = storePreset(context.workbench.database(),
                                              *chosenProbeRun(context), name, context.steering());
    return {jsonOf(preset),
            concat("--preset ", shellWord(preset.name), " stands for ", flagsOf(preset), "\n")};
}

Report deleteCommand(Context& context, const std::string& name) {
    context.openGivenSession(IfMissing::Refuse);
    Database& database = context.workbench.database();
    const SteeringPreset preset = requirePreset(database, name, context.options.run);
    deletePreset(database, preset);
    return {jsonOf(preset), concat("Deleted the preset ", preset.name, ".\n")};
}

} // namespace

void addPresetCommands(CommandLine& line) {
    const auto name = std::make_shared<std::string>();
    line.addGroup("preset", "Keep settings of the steering flags under a name");
    line.add("preset list", "List a session's presets", listCommand, Uses::Session);
    line.add(
            "preset save", "Name the steering that the flags give",
            [name](Context& context) { return saveCommand(context, *name); },
            Uses::Session | Uses::Steers)
        .add("name", *name, "It replaces the probe run's preset of that name")
        .required();
    Flags deleting = line.add(
        "preset delete", "Delete a preset",
        [name](Context& context) { return deleteCommand(context, *name); }, Uses::Session);
    deleting.add("name", *name, "The preset").required();
    deleting.add("--probe-run", line.options().run, "(default: the latest that has the name)");
}

} // namespace headway::cli
