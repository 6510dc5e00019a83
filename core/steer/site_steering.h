#pragma once

#include "core/steer/steering.h"

// The steering's heads as the user names them: L14H7, or L14 in the residual stream.

namespace headway {

/// Steering::chooseHeads for a probe run of that site.
void chooseAt(Site site, Steering& steering, std::string_view text);
/// Of chosenHeads.
std::vector<std::string> chosenLabels(const Steering& steering, const ProbeResult& probes);

} // namespace headway
