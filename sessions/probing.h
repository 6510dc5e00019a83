#pragma once

#include "sessions/workbench.h"

namespace headway {

/// Probes every head and records the run, whether it finishes, fails or is cancelled.
ProbeRunPtr probe(Workbench& workbench, const ProbeRequest& request, const Progress& progress);

/// The model that `run` probed, loaded as `choice` says. Throws InputError if `choice` leads to
/// other weights.
std::shared_ptr<const LanguageModel> probedModel(Workbench& workbench, const ProbeRun& run,
                                                 const ModelChoice& choice,
                                                 const Progress& progress);

// These two come from the session where it holds them. Otherwise they load the model from `choice`,
// in the precision of the run, and add to the session.

/// [L·H, N, d] for the run's examples.
Array probingActivations(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                         const Progress& progress);
Directions steeringDirections(Workbench& workbench, const ProbeRun& run, const ModelChoice& choice,
                              DirectionKind kind, std::uint64_t seed, const Progress& progress);

} // namespace headway
