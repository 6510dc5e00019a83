#include "sessions/concepts.h"

#include "sessions/probing.h"

namespace headway {

Array wholeShift(Workbench& workbench, const ProbeRun* run, const ModelChoice& model,
                 const Steering& steering, std::uint64_t seed, const Progress& progress) {
    if (run == nullptr) {
        return {};
    }
    return steeringShift(
        steering, run->result,
        steeringDirections(workbench, *run, model, steering.direction, seed, progress));
}

} // namespace headway
