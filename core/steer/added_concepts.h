#pragma once

#include "core/steer/steering.h"

namespace headway {

/// The added concepts that are switched on; none while steering is off.
inline std::vector<AddedConcept> activeConcepts(const Steering& steering) {
    std::vector<AddedConcept> active = steering.added;
    std::erase_if(active,
                  [&](const AddedConcept& added) { return !steering.enabled || !added.enabled; });
    return active;
}

/// The controls that steer a probed concept alone, as it is added.
inline Steering steeringOf(const AddedConcept& added) {
    return {.alpha = added.alpha, .topK = added.topK, .direction = added.direction};
}

} // namespace headway
