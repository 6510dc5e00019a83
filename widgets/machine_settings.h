#pragma once

#include "core/model/model_choice.h"
#include "sessions/failure.h"

#include <optional>
#include <string>

class QSettings;

namespace headway {

/// How the user wants models run on this machine. These belong to the user, not to a session.
struct MachineSettings {
    std::string device = "cpu";
    int threads = 0; ///< 0 leaves the choice to libtorch.
    /// As it was typed, such as "8GB"; empty for none.
    std::string memoryBudget;
    /// Empty until the user picks one.
    std::optional<Precision> precision;

    /// What the next probe starts on: the user's pick, or else the device's fastest.
    Precision startingPrecision() const;
};

/// The most threads that can be set. More would crawl, or fail to start and end the program.
int coreCount();

/// Where the window keeps what outlasts a session.
QSettings userSettings();

/// A stored value that makes no sense reads as its default, and too many threads as coreCount().
MachineSettings machineSettings();
/// Remembers them and applies the budget. Throws InputError, and changes nothing, if the budget is
/// not a size or they cannot be written.
void setMachineSettings(const MachineSettings& settings);
/// If it cannot be written, the next window starts as this one did.
void rememberPrecision(Precision precision);
/// Puts the remembered budget in force.
void applyMemoryBudget();
/// Names the setting that may have caused the failure, since it can date from an earlier start.
Failure withSettingsAdvice(Failure failure);

/// The same model in the same precision, on the user's device and threads.
ModelChoice onThisMachine(ModelChoice choice);
/// Likewise for a request's models, whichever machine first made the request.
template <typename Request>
Request onThisMachine(Request request) {
    request.model = onThisMachine(request.model);
    if constexpr (requires { request.versus; }) {
        for (ModelChoice& other : request.versus) {
            other = onThisMachine(other);
        }
    }
    return request;
}

} // namespace headway
