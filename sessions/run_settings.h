#pragma once

#include "sessions/workbench.h"

namespace headway {

struct RunSetting {
    std::string name; ///< Its path in the request's JSON: "model.name", "data.0".
    std::string value;
};

/// Every value of the run's request that is neither null nor empty.
std::vector<RunSetting> settingsOf(const RunRecord& run);
/// The same for people: a list of plain values is one setting, such as "alphas" with "5, 10".
std::vector<RunSetting> shownSettingsOf(const RunRecord& run);

} // namespace headway
