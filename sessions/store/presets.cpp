#include "sessions/store/presets.h"

#include "core/data/messages.h"
#include "sessions/concepts.h"
#include "sessions/probing.h"
#include "sessions/request_json.h"
#include "sessions/store/sql.h"
#include "sessions/store/vectors.h"

namespace headway {

std::vector<SteeringPreset> listPresets(Database& database) {
    std::vector<SteeringPreset> presets;
    SQLite::Statement row = query(
        database,
        "SELECT probe_run, name, steering FROM presets ORDER BY probe_run, name COLLATE NOCASE");
    while (row.executeStep()) {
        presets.push_back({row.getColumn(0).getInt64(), row.getColumn(1).getString(),
                           fromJsonText<Steering>(row.getColumn(2).getString())});
    }
    return presets;
}

SteeringPreset requirePreset(Database& database, const std::string& name,
                             std::optional<RunId> probeRun) {
    std::optional<SteeringPreset> found;
    std::vector<std::string> names;
    for (const SteeringPreset& preset : listPresets(database)) {
        if (preset.probeRun == probeRun.value_or(preset.probeRun)) {
            found = preset.name == trimmed(name) ? preset : found;
            names.push_back(excerpt(preset.name));
        }
    }
    if (!found) {
        throw InputError(concat("There is no preset ", excerpt(name),
                                probeRun ? concat(" of run ", *probeRun) : "", "."),
                         names.empty() ? "Save one in the window's Edit menu, or with `headway "
                                         "preset save`, in this session."
                                       : concat("Use one of: ", join(names, ", "), "."));
    }
    return *found;
}

SteeringPreset storePreset(Database& database, const ProbeRun& run, const std::string& name,
                           const Steering& steering) {
    SteeringPreset preset{run.id, std::string(trimmed(name)),
                          steering.resolvedFor(run.result.grid)};
    preset.steering.enabled = true;
    if (preset.name.empty()) {
        throw InputError("A preset needs a name.", "Give one, such as gentle.");
    }
    requireSteerable(run);
    chosenHeads(preset.steering, run.result);
    for (const AddedConcept& added : steering.added) {
        if (const ConceptRecord record = loadConcept(database, added.run);
            record.modelFingerprint != run.modelFingerprint) {
            throw InputError(concat(excerpt(record.name),
                                    " is a concept of another model than run ", run.id, " probed."),
                             "Leave it out of the preset.");
        }
    }
    steeredSite(database, &run, preset.steering);
    execute(database, "REPLACE INTO presets VALUES (?, ?, ?)", run.id, preset.name,
            toJsonText(preset.steering));
    return preset;
}

void deletePreset(Database& database, const SteeringPreset& preset) {
    execute(database, "DELETE FROM presets WHERE probe_run = ? AND name = ?", preset.probeRun,
            preset.name);
}

} // namespace headway
