#pragma once

#include "sessions/results.h"
#include "sessions/store/session_file.h"

namespace headway {

/// A named setting of the steering controls. Its heads mean something only in its probe run.
struct SteeringPreset {
    RunId probeRun = 0;
    std::string name;
    Steering steering;

    bool operator==(const SteeringPreset&) const = default;
};

/// By probe run, and then by name.
std::vector<SteeringPreset> listPresets(Database& database);
/// The one of that name in `probeRun`; without one, in the latest probe run that has the name.
/// Throws InputError if there is none.
SteeringPreset requirePreset(Database& database, const std::string& name,
                             std::optional<RunId> probeRun);

/// Stores the steering switched on and with K spelled out, in place of the run's preset of that
/// name. Throws InputError for a blank name, or for heads or concepts that the model lacks.
SteeringPreset storePreset(Database& database, const ProbeRun& run, const std::string& name,
                           const Steering& steering);
void deletePreset(Database& database, const SteeringPreset& preset);

} // namespace headway
